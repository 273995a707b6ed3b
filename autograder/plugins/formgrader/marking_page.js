// Mends Formgrader's page for one notebook, so that it saves the points that were typed, or says why not.
(function () {
  "use strict";

  if (!window.GradeUI) return;

  // The formulas arrive drawn. Formgrader waits for MathJax to finish before it selects the first field.
  window.MathJax = { Hub: { Startup: { signal: { Interest: (listener) => setTimeout(listener, 0, "End") } } } };

  // A browser's number field drops a decimal comma, and Formgrader cuts the 75 that is left to full marks.
  $(() => $("input.score, input.extra-credit").attr({ type: "text", inputmode: "decimal", autocomplete: "off" }));

  // Returns why a field's text is not points from 0 to `most`, or else writes them with a decimal point.
  function refusal(field, most) {
    const text = field.val().trim().replace(",", ".");
    if (text && (!/^(\d+\.?\d*|\.\d+)$/.test(text) || Number(text) > most)) {
      return `${field.val()} was NOT saved. Type a number from 0${most < Infinity ? ` to ${most}` : " up"}.`;
    }
    field.val(text);
    return null;
  }

  const save = GradeUI.prototype.save;
  GradeUI.prototype.save = function () {
    const why = refusal(this.$score, this.model.get("max_score")) ?? refusal(this.$extra_credit, Infinity);
    this.$el.find(".pegboard-refusal").remove();
    if (!why) return save.call(this);
    this.render();
    const style = { clear: "both", margin: 0, padding: "4px 8px", position: "relative", top: 6 };
    $("<div class='pegboard-refusal alert alert-danger' role='alert'/>").css(style).text(why).appendTo(this.$score.closest(".panel-heading"));
  };
})();
