// Hands each figure of the page to Chart.js. The fields are those of page.hpp.
'use strict';

// Okabe and Ito's colours, which colour-blind readers can tell apart, and three more.
const COLOURS = [
  '#0072b2', '#e69f00', '#009e73', '#d55e00', '#cc79a7', '#56b4e9', '#8c6d31', '#6a3d9a', '#b8b000',
  '#003f5c'
];
const MOST_IN_A_LEGEND = 12;
const MOST_POINTS_MARKED = 80;

const short = number =>
    Number(number.toPrecision(5)).toLocaleString('en', {maximumSignificantDigits: 5});
const inRows = figure => figure.kind === 'spans' || figure.kind === 'shades';
const onAxis = (axis, place) => axis.names.length > 0 ? axis.names[place] : place;

function scale(axis) {
  const title = {display: true, text: axis.label};
  if (axis.names.length > 0) {
    return {title, type: 'category', labels: axis.names, offset: true, grid: {display: false}};
  }
  if (axis.logarithmic) {
    const callback = value => /^[125]e/.test(value.toExponential()) ? short(value) : null;
    return {title, type: 'logarithmic', ticks: {callback}};
  }
  return {title, type: 'linear', beginAtZero: axis.from_zero};
}

function dataset(figure, series, index) {
  const colour = COLOURS[index % COLOURS.length];
  const common = {label: series.name, backgroundColor: colour, borderColor: colour};
  if (!inRows(figure)) {
    const few = series.marks.length <= MOST_POINTS_MARKED;
    return {
      ...common,
      data: series.marks.map(([x, y]) => ({x: onAxis(figure.x, x), y})),
      showLine: figure.kind === 'lines',
      borderWidth: 2,
      pointRadius: few            ? 2.5 :
          figure.kind === 'lines' ? 0 :
                                    1,
    };
  }
  const data =
      series.marks.map(([x, y, end, value]) => ({x: [x, end], y: figure.y.names[y], value}));
  const bars = {...common, data, grouped: false, categoryPercentage: 1, inflateAmount: 0};
  if (figure.kind === 'spans') {
    return {...bars, barPercentage: 0.8, minBarLength: 1};
  }
  const most = data.reduce((most, mark) => Math.max(most, mark.value), 0);
  const shade = mark => `hsl(205, 90%, ${94 - 76 * mark.value / most}%)`;
  return {...bars, barPercentage: 1, backgroundColor: data.map(shade)};
}

function tip(figure, {raw, dataset}) {
  if (figure.kind === 'shades') {
    return `${dataset.label}: ${short(raw.value)}`;
  }
  return figure.kind === 'spans' ?
      `${dataset.label}: ${short(raw.x[1] - raw.x[0])}, from ${short(raw.x[0])}` :
      `${dataset.label}: ${short(raw.y)} at ${raw.x}`;
}

function draw(canvas, figure) {
  const datasets = figure.series.map((series, index) => dataset(figure, series, index))
                       .filter(({data}) => data.length > 0);
  const scales = {x: scale(figure.x), y: scale(figure.y)};
  if (inRows(figure)) {
    const ends = datasets.flatMap(({data}) => data.flatMap(mark => mark.x));
    scales.x.min = ends.reduce((a, b) => Math.min(a, b), figure.x.from_zero ? 0 : Infinity);
    scales.x.max = ends.reduce((a, b) => Math.max(a, b));
    scales.x.ticks = {includeBounds: false, precision: figure.kind === 'shades' ? 0 : undefined};
  }
  const named = figure.series.length > 1 && datasets.length <= MOST_IN_A_LEGEND;
  const rowsHeight = Math.min(100 + 26 * figure.y.names.length, 480);
  canvas.parentNode.style.height = `${inRows(figure) ? rowsHeight : 320}px`;
  new Chart(canvas, {
    type: inRows(figure) ? 'bar' : 'scatter',
    data: {datasets},
    options: {
      animation: false,
      maintainAspectRatio: false,
      locale: 'en',
      indexAxis: inRows(figure) ? 'y' : 'x',
      scales,
      plugins: {
        legend: {display: named, align: 'start', labels: {boxWidth: 12}},
        tooltip: {callbacks: {label: item => tip(figure, item)}},
      },
    },
  });
}

Chart.defaults.color = '#333';
const canvases = document.querySelectorAll('canvas');
JSON.parse(document.getElementById('figures').textContent)
    .forEach((figure, index) => draw(canvases[index], figure));
