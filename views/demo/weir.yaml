# Every setting is optional. "weir serve --help" lists them.
default-locale: en

# A page's address in other languages. Links, hreflang and the sitemap follow.
slugs:
  /pricing: {de: /preise, pl: /cennik, ar: /الأسعار, ja: /料金}
  /notes: {de: /verkostung, pl: /degustacja, ar: /التذوق, ja: /味わい}
