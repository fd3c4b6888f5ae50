// The page's desk when a server holds the marks.

window.desk = {
  isLive: true,

  async ask(request, values) {
    let response;
    try {
      response = await fetch(request, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(values),
      });
    } catch {
      throw new Error(
        "The server does not answer. Your mark is still on this page; try again when it is back.",
      );
    }
    const reply = await response.json().catch(() => ({}));
    if (!response.ok)
      throw new Error(reply.error ?? `The server refused this (${response.status}).`);
    return reply;
  },
};
