// Searches while the visitor types. It asks for the block "results" with the headers that htmx would send.
const form = document.querySelector("form.search");
const results = document.getElementById("results");
let running;

form.addEventListener("input", async () => {
  running?.abort();
  const { signal } = (running = new AbortController());
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  const address = query.size ? `${form.action}?${query}` : form.action;
  try {
    const response = await fetch(address, { signal, headers: { "HX-Request": "true", "HX-Target": "results" } });
    if (!response.ok) throw new Error(response.statusText);
    results.innerHTML = await response.text();
    history.replaceState(null, "", address);
  } catch {
    if (!signal.aborted) results.textContent = messages["script.search_failed"];
  }
});
