// Questions shown one at a time, with the reason for each choice.
import { button, element, keepControlKeys, withBold } from "./elements.js";

/** As `withBold`, with code between backticks, and a block of it between lines of three. */
function withCode(text) {
  const block = { class: "mlcourse-listing", tabindex: 0 };
  return text.split(/\s*```\n([^`]*)\n```|`([^`]+)`/).flatMap((part, place) => {
    if (!part) return [];
    return place % 3 ? [element("code", place % 3 === 1 ? block : {}, part)] : withBold(part);
  });
}

export function mountQuiz(host, { questions }) {
  const group = `quiz-${Math.random().toString(36).slice(2)}`;
  let [position, tries] = [0, questions.map(() => [])];

  const choices = element("fieldset");
  const verdict = element("p", { class: "mlcourse-reason", role: "status" });
  const score = element("span");
  const previous = button("Previous", () => turnTo(position - 1));
  const next = button("Next", () => turnTo(position + 1));
  const reset = button("Reset", () => {
    tries = questions.map(() => []);
    turnTo(0);
  });
  const bar = element("div", { class: "mlcourse-controls" }, previous, next, reset, score);
  const root = element("div", { class: "mlcourse-quiz" }, choices, verdict, bar);

  function turnTo(place) {
    position = place;
    const { text, options } = questions[place];
    const heading = `**Question ${place + 1} of ${questions.length}.** ${text}`;
    const labels = options.map((option, number) => {
      const input = element("input", { type: "radio", name: group });
      input.checked = tries[place].at(-1) === number;
      input.addEventListener("change", () => {
        tries[place].push(number);
        explain();
      });
      return element("label", {}, input, element("span", {}, ...withCode(option.text)));
    });
    choices.replaceChildren(element("legend", {}, ...withCode(heading)), ...labels);
    previous.disabled = place === 0;
    next.disabled = place === questions.length - 1;
    explain();
  }

  function explain() {
    const chosen = questions[position].options[tries[position].at(-1)];
    verdict.replaceChildren(...withCode(chosen?.verdict ?? ""));
    verdict.dataset.correct = chosen?.correct ?? "";
    const firsts = questions.map(({ options }, k) => options[tries[k][0]]).filter(Boolean);
    const right = firsts.filter((option) => option.correct).length;
    score.textContent = firsts.length ? `${right} of ${firsts.length} right first time` : "";
  }

  turnTo(0);
  keepControlKeys(root);
  host.append(root);
}
