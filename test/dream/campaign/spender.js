// Stands in for `claude -p`: it reports spend for ever, and never answers.
let turn = 0;
setInterval(() => {
  const message = { id: `message-${turn++}`, content: [], usage: { input_tokens: 400, output_tokens: 100 } };
  console.log(JSON.stringify({ type: "assistant", message }));
}, 20);
