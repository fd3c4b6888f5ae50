// The controls, as the browser's own inputs. A control's state is the place of its value.
import { element } from "./elements.js";

const INPUTS = {
  range(control, onMove) {
    const input = element("input", { type: "range", max: control.texts.length - 1 });
    const readout = element("span", { class: "mlcourse-readout", "aria-hidden": "true" });
    readout.style.minWidth = `${Math.max(...control.texts.map((text) => text.length))}ch`;
    input.addEventListener("input", () => onMove(Number(input.value)));
    return {
      parts: [element("span", {}, control.label), input, readout],
      show(place, text) {
        input.value = place;
        input.setAttribute("aria-valuetext", text);
        readout.textContent = text;
      },
    };
  },

  choice(control, onMove) {
    const menu = element("select", {}, ...control.texts.map((text) => element("option", {}, text)));
    menu.addEventListener("change", () => onMove(menu.selectedIndex));
    return {
      parts: [element("span", {}, control.label), menu],
      show(place) {
        menu.selectedIndex = place;
      },
    };
  },

  toggle(control, onMove) {
    const box = element("input", { type: "checkbox" });
    box.addEventListener("change", () => onMove(Number(box.checked)));
    return {
      parts: [box, element("span", {}, control.label)],
      show(place) {
        box.checked = place === 1;
      },
    };
  },
};

export function makeInput(control, onMove) {
  const { parts, show } = INPUTS[control.kind](control, onMove);
  const label = element("label", {}, ...parts);
  return { node: element("div", { class: `mlcourse-${control.kind}` }, label), show };
}
