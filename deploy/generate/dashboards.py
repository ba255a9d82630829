"""Which panels each dashboard has, in reading order. A row is 24 units wide."""

import queries as q
from grafana_foundation_sdk.builders.dashboard import Dashboard
from panels import AnyPanel, board, figure, graph, stacked, with_limit

SHARE = "percentunit"


def operations() -> Dashboard:
    return _filled(
        board("operations", all_pipelines=True),
        figure("Workers", q.WORKERS, "none", {None: "red", 1: "green"}).span(4),
        figure("Messages a second", q.MESSAGES, "short", {None: "text"}),
        figure("Lag", q.WORST_LAG, "s", {None: "green", 60: "orange", 3600: "red"}),
        figure("Dead letters", q.DEAD_SHARE, SHARE, {None: "green", 0.05: "red"}),
        figure("Alerts firing", q.FIRING, "none", {None: "green", 1: "red"}),
        stacked(graph("Throughput", q.THROUGHPUT, "mps", "Messages answered, by outcome.")),
        graph("Lag in seconds", q.LAG_SECONDS, "s", "The age of the oldest unanswered message."),
        graph("Lag by partition", q.LAG_MESSAGES, "short", "Messages not yet answered."),
        graph("Latency", q.LATENCY, "s", "From a message's timestamp to its delivered verdict."),
        graph("Latency by stage", q.STAGE_LATENCY, "s", "A batch's time in each stage, at p95."),
        stacked(
            graph("Busy time by stage", q.STAGE_TIME, SHARE, "A pipeline has 100% in each worker.")
        ),
        stacked(
            graph("Dead letters by reason", q.DEAD_LETTERS, "mps", "Messages that got no verdict.")
        ).no_value("No dead letters"),
        graph("Rebalances and retries", q.REBALANCES, "short", "In the five minutes before."),
        graph("Time without progress", q.NO_PROGRESS, "s", "An idle pipeline counts as progress."),
        graph("Memory", q.MEMORY, "bytes", "Resident, without the parsers' processes.").span(12),
        graph("CPU", q.CPU, "short", "Cores, without the parsers' processes.").span(12),
    )


def labels() -> Dashboard:
    return _filled(
        board("labels", all_pipelines=False),
        stacked(graph("Label shares", q.LABEL_SHARES, SHARE, "Of all verdicts.")).max(1).span(12),
        graph("Net sentiment", q.NET_SENTIMENT, SHARE, "The positive share less the negative.")
        .min(-1)
        .max(1)
        .no_value("No sentiment labels")
        .span(12),
        graph("Confidence", q.CONFIDENCE, SHARE, "Percentiles of the verdicts' confidence.").max(1),
        graph(
            "Uncertain and cascaded",
            q.DOUBT,
            SHARE,
            "Verdicts marked uncertain, and those that the costly members were asked about.",
        ),
        graph("Disagreement", q.DISPUTED, SHARE, "Verdicts on which the members' votes differ."),
        with_limit(graph("Drift", q.DRIFT, "short", "Distance from training. Above 1 is drift."), 1)
        .no_value("Too few verdicts so far")
        .span(12),
        graph(
            "Models in use",
            q.MODELS | q.LOAD_FAILED,
            "none",
            "Workers with each model, and workers that cannot load the promoted one.",
        )
        .decimals(0)
        .span(12),
        graph("Shadow agreement", q.SHADOW_AGREEMENT, SHARE, "Same label as the live model.")
        .max(1)
        .no_value("No shadow model is set"),
        graph("Live against shadow", q.SHADOW_SHARES, SHARE, "Each model's label shares."),
        graph("Live accuracy", q.ACCURACY, SHARE, "By the feedback of the hour before.")
        .max(1)
        .no_value("No feedback has come"),
    )


def _filled(dashboard: Dashboard, *panels: AnyPanel) -> Dashboard:
    for number, panel in enumerate(panels, 1):
        dashboard.with_panel(panel.id(number))
    return dashboard
