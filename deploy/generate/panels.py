"""How a dashboard and its panels look."""

from typing import TypeAlias, TypeVar

from grafana_foundation_sdk.builders import common, dashboard, prometheus, stat, timeseries
from grafana_foundation_sdk.models import common as options
from grafana_foundation_sdk.models import dashboard as models
from queries import PIPELINES, Queries

SOURCE = options.DataSourceRef(type_val="prometheus", uid="${datasource}")

AnyPanel: TypeAlias = stat.Panel | timeseries.Panel
Panel = TypeVar("Panel", stat.Panel, timeseries.Panel)


def board(name: str, *, all_pipelines: bool) -> dashboard.Dashboard:
    chosen = ("All", "$__all") if all_pipelines else ("tweets", "tweets")
    pipeline = (
        dashboard.QueryVariable("pipeline")
        .label("Pipeline")
        .datasource(SOURCE)
        .query(PIPELINES)
        .refresh(models.VariableRefresh.ON_TIME_RANGE_CHANGED)
        .include_all(all_pipelines)
        .multi(all_pipelines)
        .all_value(".+")
        .current(models.VariableOption(True, *chosen))
    )
    others = dashboard.DashboardLink("streamjury").type(models.DashboardLinkType.DASHBOARDS)
    return (
        dashboard.Dashboard(f"streamjury: {name}")
        .uid(f"streamjury-{name}")
        .tags(["streamjury"])
        .time("now-30m", "now")
        .refresh("10s")
        .tooltip(models.DashboardCursorSync.CROSSHAIR)
        .link(others.tags(["streamjury"]).keep_time(True))
        .with_variable(
            dashboard.DatasourceVariable("datasource").label("Source").type("prometheus")
        )
        .with_variable(pipeline)
    )


def figure(title: str, queries: Queries, unit: str, steps: dict[float | None, str]) -> stat.Panel:
    """The value now, in the colour of the last step that it has reached."""
    targets = [_query(*query).instant() for query in queries.items()]
    return (
        _panel(stat.Panel(), title, targets, unit)
        .height(4)
        .span(5)
        .thresholds(_thresholds(steps))
        .color_mode(options.BigValueColorMode.VALUE)
        .graph_mode(options.BigValueGraphMode.NONE)
        .reduce_options(common.ReduceDataOptions().calcs(["lastNotNull"]))
    )


def graph(title: str, queries: Queries, unit: str, description: str) -> timeseries.Panel:
    targets = [_query(*query).range() for query in queries.items()]
    legend = common.VizLegendOptions().show_legend(True).placement(options.LegendPlacement.BOTTOM)
    tooltip = common.VizTooltipOptions().mode(options.TooltipDisplayMode.MULTI)
    return (
        _panel(timeseries.Panel(), title, targets, unit)
        .description(description)
        .height(8)
        .span(8)
        .min(0)
        .legend(legend.display_mode(options.LegendDisplayMode.LIST))
        .tooltip(tooltip.sort(options.SortOrder.DESCENDING))
    )


def stacked(panel: timeseries.Panel) -> timeseries.Panel:
    stacking = common.StackingConfig().mode(options.StackingMode.NORMAL)
    return panel.stacking(stacking).fill_opacity(40)


def with_limit(panel: timeseries.Panel, limit: float) -> timeseries.Panel:
    style = common.GraphThresholdsStyleConfig().mode(options.GraphThresholdsStyleMode.DASHED)
    panel = panel.thresholds(_thresholds({None: "green", limit: "red"})).thresholds_style(style)
    return panel.axis_soft_max(limit * 1.2)


def _panel(panel: Panel, title: str, targets: list[prometheus.Dataquery], unit: str) -> Panel:
    for number, target in enumerate(targets):
        panel.with_target(target.ref_id(chr(ord("A") + number)))
    return panel.title(title).datasource(SOURCE).unit(unit)


def _query(name: str, expression: str) -> prometheus.Dataquery:
    return prometheus.Dataquery().expr(expression).legend_format(name)


def _thresholds(steps: dict[float | None, str]) -> dashboard.ThresholdsConfig:
    absolute = dashboard.ThresholdsConfig().mode(models.ThresholdsMode.ABSOLUTE)
    return absolute.steps([models.Threshold(*step) for step in steps.items()])
