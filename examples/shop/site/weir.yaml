# Links in mails start with this. A deployment sets WEIR_PUBLIC_URL.
public-url: http://127.0.0.1:3000

slugs:
  /products: {de: /produkte, ar: /منتجات}
  /products/:slug: {de: "/produkte/:slug", ar: "/منتجات/:slug"}
  /cart: {de: /warenkorb, ar: /السلة}
  /checkout: {de: /kasse, ar: /الدفع}

# The addresses of the shop that this one replaced.
redirects:
  /catalogue: /products
  /catalogue/:slug: /products/:slug

lanes:
  passwords: {slots: 1}

headers:
  Content-Security-Policy: "default-src 'self'; script-src 'nonce-{nonce}'; frame-ancestors 'none'; base-uri 'none'"
