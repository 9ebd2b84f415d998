// Shows the OpenAPI document, and makes its trial calls, with the token that the dashboard has stored.
const token = localStorage.getItem('wavemark.token');
const answer = token && (await fetch('/openapi.json', { headers: { authorization: `Bearer ${token}` } }));

if (answer?.ok) {
  const page = globalThis.SwaggerUIBundle({
    dom_id: '#api',
    spec: await answer.json(),
    // By default the page sends the document's address to an outside validator.
    validatorUrl: null,
    onComplete: () => page.preauthorizeApiKey('token', token),
  });
} else {
  document.querySelector('#api').remove();
  document.querySelector('#signed-out').hidden = false;
}
