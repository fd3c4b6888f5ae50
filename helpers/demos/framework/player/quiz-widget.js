// A quiz in a notebook.
import { mountQuiz } from "./quiz.js";

function render({ model, el }) {
  const quiz = model.get("content");
  mountQuiz(el, quiz).id = `live-${quiz.key}`;
}

export default { render };
