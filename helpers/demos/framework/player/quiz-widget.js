// A quiz in a notebook.
import { hideStillVersion } from "./elements.js";
import { mountQuiz } from "./quiz.js";

function render({ model, el }) {
  const quiz = model.get("content");
  mountQuiz(el, quiz);
  hideStillVersion(el, quiz.key);
}

export default { render };
