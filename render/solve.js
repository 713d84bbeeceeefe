/* Solves a puzzle and stores the pass, in the form that pass.go describes. It gives up within five
   seconds. It uses no worker, WebAssembly or crypto.subtle, so that it runs under a strict policy
   and over plain HTTP. */
const solve = async (puzzle) => {
  /* SHA-256 of one block, of which only the first word is wanted. */
  const K = new Int32Array(64), H = new Int32Array(64), W = new Int32Array(64);
  for (let n = 2, i = 0; i < 64; n++) {
    let divisor = 2;
    while (n % divisor) divisor++;
    if (divisor < n) continue;
    H[i] = Math.sqrt(n) * 2 ** 32;
    K[i++] = Math.cbrt(n) * 2 ** 32;
  }
  const hash = () => {
    let a = H[0], b = H[1], c = H[2], d = H[3], e = H[4], f = H[5], g = H[6], h = H[7];
    for (let i = 0; i < 64; i++) {
      if (i > 15) {
        const x = W[i - 15], y = W[i - 2];
        W[i] = W[i - 16] + W[i - 7] + ((x >>> 7 | x << 25) ^ (x >>> 18 | x << 14) ^ x >>> 3) + ((y >>> 17 | y << 15) ^ (y >>> 19 | y << 13) ^ y >>> 10);
      }
      const t = h + ((e >>> 6 | e << 26) ^ (e >>> 11 | e << 21) ^ (e >>> 25 | e << 7)) + (e & f ^ ~e & g) + K[i] + W[i] | 0;
      const u = ((a >>> 2 | a << 30) ^ (a >>> 13 | a << 19) ^ (a >>> 22 | a << 10)) + (a & b ^ a & c ^ b & c) | 0;
      h = g; g = f; f = e; e = d + t | 0; d = c; c = b; b = a; a = t + u | 0;
    }
    return a + H[0] | 0;
  };
  const search = (found, shift) => {
    for (let i = 0; i < 2 ** 14; i++) {
      W[6]++;
      if (!(hash() >>> shift)) found.push(W[6]);
    }
  };

  /* A message gives the page a turn without the delay that timers have in a background tab. */
  const breathe = () => new Promise((resume) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resume;
    port2.postMessage(0);
  });
  const setCookie = (pair, seconds) => {
    document.cookie = `${pair};path=/;max-age=${seconds};samesite=lax`;
    return document.cookie.includes(pair);
  };

  if (!setCookie("weir_test=1", 2)) return false;
  W.set(puzzle.match(/.{8}/g).map((word) => parseInt(word, 16)));
  crypto.getRandomValues(W.subarray(4, 6));
  W[7] = 1 << 31;
  W[15] = 7 * 32;
  const found = [W[4], W[5]];
  for (const begun = performance.now(); found.length < 18; search(found, 36 - (W[1] >>> 24))) {
    await breathe();
    if (performance.now() - begun > 4800) return false;
  }
  const pass = puzzle + found.slice(0, 18).map((word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
  return setCookie("weir_pass=" + pass, 1800);
};
