"""The demo: sample messages, the real worker over the embedded broker, and a live view."""
