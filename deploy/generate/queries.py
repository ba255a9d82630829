"""What the dashboards ask Prometheus. Each query is a series' name and its expression."""

from typing import TypeAlias

Queries: TypeAlias = dict[str, str]

JOB = 'job="streamjury"'
WINDOW = "[$__rate_interval]"
PIPELINES = "label_values(streamjury_messages_total, pipeline)"
POSITIVE = 'label=~"(?i)p[+]?|(very.)?pos(itiv[eo])?"'
NEGATIVE = 'label=~"(?i)n[+]?|(very.)?neg(ativ[eo])?"'


def series(metric: str, *matchers: str) -> str:
    return f"streamjury_{metric}{{" + ", ".join(['pipeline=~"$pipeline"', *matchers]) + "}"


def rate(metric: str, *matchers: str, by: str = "", window: str = WINDOW) -> str:
    grouping = f" by ({by}) " if by else ""
    return f"sum{grouping}(rate({series(metric, *matchers)}{window}))"


def shares(metric: str) -> str:
    return f"{rate(metric, by='label')} / scalar({rate(metric)})"


def quantile(part: float, histogram: str, by: str = "pipeline") -> str:
    return f"histogram_quantile({part}, {rate(f'{histogram}_bucket', by=f'{by}, le')})"


def of_verdicts(metric: str) -> str:
    return f"{rate(metric)} / {rate('verdicts_total')}"


# Operations

WORKERS = {"Workers": f"sum(up{{{JOB}}})"}
MESSAGES = {"Messages": rate("messages_total")}
WORST_LAG = {"Lag": f"max({series('lag_seconds')})"}
DEAD_SHARE = {
    "Dead letters": rate("messages_total", 'outcome="dead_letter"') + f" / {rate('messages_total')}"
}
FIRING = {
    "Alerts": 'count(ALERTS{alertname=~"Streamjury.+", alertstate="firing"}) or vector(0)',
}
THROUGHPUT = {"{{pipeline}}: {{outcome}}": rate("messages_total", by="pipeline, outcome")}
LAG_SECONDS = {"{{pipeline}}": f"max by (pipeline) ({series('lag_seconds')})"}
# A partition that has just moved may be reported by two workers.
LAG_MESSAGES = {
    "{{pipeline}} {{partition}}": f"max by (pipeline, partition) ({series('lag_messages')})"
}
LATENCY = {
    "{{pipeline}} p50": quantile(0.5, "latency_seconds"),
    "{{pipeline}} p99": quantile(0.99, "latency_seconds"),
}
STAGE_LATENCY = {"{{pipeline}}: {{stage}}": quantile(0.95, "stage_seconds", "pipeline, stage")}
STAGE_TIME = {"{{pipeline}}: {{stage}}": rate("stage_seconds_sum", by="pipeline, stage")}
DEAD_LETTERS = {
    "{{pipeline}}: {{reason}}": rate("dead_letters_total", by="pipeline, reason") + " > 0"
}
REBALANCES = {
    f"{{{{pipeline}}}}: {name}": f"sum by (pipeline) (increase({series(f'{name}_total')}[5m]))"
    for name in ("rebalances", "retries")
}
NO_PROGRESS = {"{{pipeline}}": f"max by (pipeline) ({series('no_progress_seconds')})"}
MEMORY = {"{{instance}}": f"sum by (instance) (process_resident_memory_bytes{{{JOB}}})"}
CPU = {"{{instance}}": f"sum by (instance) (rate(process_cpu_seconds_total{{{JOB}}}{WINDOW}))"}

# Labels

LABEL_SHARES = {"{{label}}": shares("verdicts_total")}
NET_SENTIMENT = {
    "Net sentiment": f"({rate('verdicts_total', POSITIVE)} - {rate('verdicts_total', NEGATIVE)})"
    f" / {rate('verdicts_total')}"
}
CONFIDENCE = {f"p{part:.0%}"[:-1]: quantile(part, "confidence") for part in (0.1, 0.5, 0.9)}
DOUBT = {"uncertain": of_verdicts("uncertain_total"), "cascaded": of_verdicts("cascaded_total")}
DISPUTED = {"disputed": of_verdicts("disputed_total")}
DRIFT = {"{{model}}: {{signal}}": f"max by (model, signal) ({series('drift')})"}
MODELS = {"{{model}}": f"sum by (model) ({series('model_info')}) > 0"}
LOAD_FAILED = {"cannot load": f"sum({series('model_load_failed')})"}
SHADOW_AGREEMENT = {
    "{{model}}": f"{rate('shadow_agreed_total', by='model')}"
    f" / {rate('shadow_scored_total', by='model')}"
}
SHADOW_SHARES = {
    "{{label}}, live": shares("verdicts_total"),
    "{{label}}, shadow": shares("shadow_verdicts_total"),
}
# Corrections are few, so they need a longer window than the stream.
ACCURACY = {
    "right": rate("feedback_total", 'outcome="right"', window="[1h]")
    + " / "
    + rate("feedback_total", 'outcome=~"right|wrong"', window="[1h]")
}
