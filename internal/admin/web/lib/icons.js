import { svg } from './dom.js';

const paths = {
  messages: 'M4 5h16v11H10l-4 4v-4H4zM8 9h8M8 12h5',
  place: 'M20 10V5H4v14h6M4 9h16M13 13l8 3-3.5 1.5L16 21z',
  review: 'M5 4h14v16H5zM8.5 12.5l2.5 2.5 4.5-5.5',
  languages: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM3 12h18M12 3c-5 5-5 13 0 18M12 3c5 5 5 13 0 18',
  history: 'M4 12a8 8 0 1 0 2.5-5.8L4 8.5M4 4v4.5h4.5M12 8v4l3 2',
  dashboard: 'M3 13h4l3-8 4 14 3-6h4',
  access: 'M8 11V8a4 4 0 0 1 8 0v3M5 11h14v9H5zM12 15v1',
  leave: 'M10 4H5v16h5M15 8l4 4-4 4M19 12H9',
  search: 'M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l4 4',
  back: 'M14 6l-6 6 6 6',
  check: 'M5 13l4 4L19 7',
  info: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 11v5M12 8v.1',
  warning: 'M12 4l9 16H3zM12 10v4M12 17v.1',
  error: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM9 9l6 6M15 9l-6 6',
  upload: 'M12 16V4M7 9l5-5 5 5M4 20h16',
  download: 'M12 4v12M7 11l5 5 5-5M4 20h16',
};

export const icon = (name) =>
  svg('svg.icon', { viewBox: '0 0 24 24', 'aria-hidden': 'true' }, svg('path', { d: paths[name] }));
