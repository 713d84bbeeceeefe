slugs:
  /book: {fr: /reserver}
  /thanks: {fr: /merci}
