// Goes first in a copy of a report, and prints what the browser made of the page.
'use strict';

const probedErrors = [];
addEventListener('error', event => probedErrors.push(event.message));
addEventListener('securitypolicyviolation', event => probedErrors.push(event.blockedURI));

// Axes, grid lines and text are grey, so only data has a colour.
function probeColouredPixels(chart) {
  const {left, top, width, height} = chart.chartArea;
  const pixels = chart.ctx.getImageData(left - 3, top - 3, width + 6, height + 6).data;
  let count = 0;
  for (let i = 0; i < pixels.length; i += 4) {
    count += pixels[i + 3] > 0 && Math.abs(pixels[i] - pixels[i + 2]) > 12;
  }
  return count;
}

function probePlot(canvas) {
  const chart = window.Chart?.getChart(canvas);
  return {
    title: canvas.ariaLabel,
    pixels: chart ? probeColouredPixels(chart) : 0,
    axes: chart ? ['x', 'y'].map(axis => chart.options.scales[axis].title.text) : [],
    rows: chart?.options.scales.y.labels ?? [],
  };
}

addEventListener('load', () => {
  const page = {
    errors: probedErrors,
    title: document.querySelector('h1').textContent,
    conclusion: document.querySelector('h1 + p').textContent,
    plots: [...document.querySelectorAll('canvas')].map(probePlot),
    command: document.querySelector('.command').textContent,
    settings: document.querySelectorAll('dt').length,
    foreign: document.querySelectorAll('img, b').length,
  };
  const hex = [...new TextEncoder().encode(JSON.stringify(page))].map(
      byte => byte.toString(16).padStart(2, '0'));
  document.documentElement.textContent = `PROBED ${hex.join('')} `;
});
