import * as common from '@grafana/grafana-foundation-sdk/common';
import * as grafana from '@grafana/grafana-foundation-sdk/dashboard';
import { DataqueryBuilder } from '@grafana/grafana-foundation-sdk/prometheus';
import { PanelBuilder as StatBuilder } from '@grafana/grafana-foundation-sdk/stat';
import { PanelBuilder as TableBuilder } from '@grafana/grafana-foundation-sdk/table';
import { PanelBuilder as ChartBuilder } from '@grafana/grafana-foundation-sdk/timeseries';

const DATASOURCE = { type: 'prometheus', uid: '${datasource}' };
const GRID_WIDTH = 24;

/** `thresholds('green', [1, 'red'])` is green below 1 and red from there. */
function thresholds(base, ...steps) {
  return new grafana.ThresholdsConfigBuilder()
    .mode(grafana.ThresholdsMode.Absolute)
    .steps([[null, base], ...steps].map(([value, color]) => ({ value, color })));
}

function refId(index) {
  return String.fromCharCode('A'.charCodeAt(0) + index);
}

function query(expression, index) {
  return new DataqueryBuilder().datasource(DATASOURCE).refId(refId(index)).expr(expression);
}

function panel(builder, title, description) {
  return builder.title(title).description(description).datasource(DATASOURCE);
}

/** One figure. The query is instant, so that a job that has ended does not go on showing its last value. */
export function stat(title, description, unit, expression, colors = ['text']) {
  return panel(new StatBuilder(), title, description)
    .height(4)
    .unit(unit)
    .noValue('–')
    .thresholds(thresholds(...colors))
    .graphMode(common.BigValueGraphMode.None)
    .reduceOptions(new common.ReduceDataOptionsBuilder().calcs(['lastNotNull']))
    .withTarget(query(expression, 0).instant());
}

/** `lines` maps each legend to its query. */
export function chart(title, description, unit, lines) {
  const { LegendDisplayMode, LegendPlacement, SortOrder, TooltipDisplayMode } = common;
  const legend = new common.VizLegendOptionsBuilder()
    .showLegend(true)
    .displayMode(LegendDisplayMode.List)
    .placement(LegendPlacement.Bottom);
  return panel(new ChartBuilder(), title, description)
    .height(8)
    .unit(unit)
    .axisSoftMin(0)
    .legend(legend)
    .tooltip(new common.VizTooltipOptionsBuilder().mode(TooltipDisplayMode.Multi).sort(SortOrder.Descending))
    .targets(Object.entries(lines).map(([name, line], index) => query(line, index).range().legendFormat(name)));
}

export function stacked(builder) {
  return builder.fillOpacity(40).stacking(new common.StackingConfigBuilder().mode(common.StackingMode.Normal));
}

/** Draws a red line at `value`. */
export function withLimit(builder, value) {
  return builder
    .thresholds(thresholds('transparent', [value, 'red']))
    .thresholdsStyle(new common.GraphThresholdsStyleConfigBuilder().mode(common.GraphThresholdsStyleMode.Dashed));
}

/** A row for each value of `labels`, which maps labels to headings. A column is `[heading, unit, query, colors?]`. */
export function table(title, description, labels, columns, sortBy) {
  const keys = Object.keys(labels);
  const fields = columns.map((_, index) => `Value #${refId(index)}`);
  const builder = panel(new TableBuilder(), title, description)
    .height(9)
    .withTransformation({ id: 'merge', options: {} })
    .withTransformation({
      id: 'organize',
      options: {
        excludeByName: { Time: true },
        indexByName: Object.fromEntries([...keys, ...fields].map((name, index) => [name, index])),
      },
    })
    .sortBy([new common.TableSortByFieldStateBuilder().displayName(sortBy).desc(true)]);
  for (const key of keys) builder.overrideByName(key, [{ id: 'displayName', value: labels[key] }]);
  columns.forEach(([heading, unit, expression, colors = ['text']], index) => {
    const grouped = query(`max by (${keys.join(', ')}) (${expression})`, index);
    builder.withTarget(grouped.instant().format('table')).overrideByName(fields[index], [
      { id: 'displayName', value: heading },
      { id: 'unit', value: unit },
      { id: 'thresholds', value: thresholds(...colors).build() },
      { id: 'custom.cellOptions', value: { type: 'color-text' } },
    ]);
  });
  return builder;
}

/**
 * The same few series over the whole range. A bare `topk` chooses anew at each point, and so draws nearly all of them.
 * `choose` is `topk` or `bottomk`.
 */
export function extremes(choose, count, metric) {
  return `${metric} and ${choose}(${count}, avg_over_time(${metric}[$__range] @ end()))`;
}

export function link(title, uid, parameters = '') {
  const url = `/d/${uid}?\${datasource:queryparam}&\${__url_time_range}${parameters}`;
  // The SDK's default placement hides the link in a menu.
  return new grafana.DashboardLinkBuilder(title).type(grafana.DashboardLinkType.Link).url(url).placement(undefined);
}

export function variable(name, label, definition) {
  return new grafana.QueryVariableBuilder(name)
    .label(label)
    .datasource(DATASOURCE)
    .query(definition)
    .definition(definition)
    .refresh(grafana.VariableRefresh.OnTimeRangeChanged)
    .sort(grafana.VariableSort.AlphabeticalAsc);
}

/** `sections` maps each heading to its lines of panels. The panels of a line share its width equally. */
export function dashboard(uid, title, description, sections) {
  const builder = new grafana.DashboardBuilder(title)
    .uid(uid)
    .description(description)
    .tags(['wavemark'])
    .time({ from: 'now-1h', to: 'now' })
    .refresh('30s')
    .tooltip(grafana.DashboardCursorSync.Crosshair)
    .withVariable(new grafana.DatasourceVariableBuilder('datasource').label('Data source').type('prometheus'));
  let id = 0;
  for (const [heading, lines] of Object.entries(sections)) {
    builder.withRow(new grafana.RowBuilder(heading).id(++id));
    for (const line of lines) {
      for (const each of line) builder.withPanel(each.id(++id).span(GRID_WIDTH / line.length));
    }
  }
  return builder;
}

/** Colours that mean the same on both dashboards. */
export const COLORS = {
  redIfAny: ['green', [1, 'red']],
  orangeIfAny: ['green', [1, 'orange']],
  shareOfLimit: ['green', [0.67, 'orange'], [1, 'red']],
  abandonedWaves: ['green', [1, 'orange'], [2, 'red']],
};
