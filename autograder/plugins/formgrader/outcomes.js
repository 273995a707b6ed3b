// Shows each student's real outcome in Formgrader, whose own totals know nothing of teams, of late
// penalties, or of work that needs attention. Formgrader draws each row of a table with a Backbone view.
// This script lets each view draw its row, and then corrects it. Users' text is only ever set as text.
(function () {
  "use strict";

  const address = document.currentScript.src.replace(/\.js$/, "");
  const formgrader = address.replace(/pegboard\/outcomes$/, "formgrader");
  const LABELS = { graded: "label-success", missing: "label-default", excused: "label-info", "needs attention": "label-danger" };
  let assignments = {}; // by assignment, the outcome of each student or team
  let lookUp = {}; // by assignment, the same under each id and each member's id

  function load(query) {
    return $.getJSON(address, query).then(
      function (reply) {
        assignments = reply.assignments;
        lookUp = _.mapObject(assignments, function (outcomes) {
          return new Map(outcomes.flatMap((each) => [each.id, ...each.members].map((id) => [id, each])));
        });
        warn(reply.error);
      },
      function () {
        warn("The real marks could not be loaded, so the totals here may be wrong. See `pegboard status`.");
        return $.when();
      },
    );
  }

  function warn(text) {
    $("#pegboard-warning").remove();
    if (text) {
      const style = { position: "fixed", bottom: 0, left: 0, right: 0, margin: 0, zIndex: 2000 };
      $("<div id='pegboard-warning' class='alert alert-danger' role='alert'/>").css(style).text(text).appendTo("body");
    }
  }

  const outcomeOf = (assignment, id) => lookUp[assignment]?.get(id);
  const everyOutcomeOf = (id) => Object.keys(lookUp).map((name) => [name, outcomeOf(name, id)]).filter((pair) => pair[1]);
  const small = (text) => $("<div class='small text-muted'/>").css({ maxWidth: "30em", minWidth: text.length > 80 ? "24em" : 0, margin: "auto" }).text(text);
  const rounded = (number) => Math.round(number * 100) / 100;

  function markInWords(outcome) {
    return outcome.status === "graded" ? `${outcome.mark} / ${outcome.outOf}` : `No mark: ${outcome.status}`;
  }

  function details(outcome) {
    const penalty = outcome.status === "graded" && outcome.lateness && outcome.mark !== outcome.points;
    return [...(penalty ? [`${outcome.points} before the penalty`] : []), ...outcome.notes];
  }

  // For the pages that hide names. A cause quotes ids, in its commands for one.
  function withoutNames(outcome) {
    const ids = new Set([outcome.id, ...outcome.members]);
    return details(outcome).map((text) => text.replace(/[\w@-]+(\.[\w@-]+)*/g, (word) => (ids.has(word) ? "ID" : word)));
  }

  function showMark(cell, outcome) {
    cell.attr("data-order", outcome.status === "graded" ? outcome.mark / (outcome.outOf || 1) : -1);
    cell.text(markInWords(outcome)).append(details(outcome).map(small));
  }

  function nameOf(model, id) {
    const team = everyOutcomeOf(id).find(([, outcome]) => outcome.isTeam && outcome.id === id);
    if (team) return `${team[1].name} (${team[1].members.join(", ")})`;
    return [model.get("last_name"), model.get("first_name")].filter(Boolean).join(", ") || id;
  }

  function rename(cell, name) {
    const link = cell.find("a");
    cell.attr("data-order", name);
    (link.length ? link : cell).text(name);
  }

  // Runs `correct` after each drawing of a row, if this page has that kind of view.
  function afterDrawing(view, method, correct) {
    if (!window[view]) return;
    const draw = window[view].prototype[method];
    window[view].prototype[method] = function () {
      draw.apply(this, arguments);
      correct(this, this.model);
    };
  }

  function correctTables() {
    const query = window.assignment_id ? { assignment: window.assignment_id } : {};
    for (const kind of [Backbone.Collection, Backbone.Model]) {
      const fetch = kind.prototype.fetch;
      kind.prototype.fetch = function (options) {
        return load(query).then(() => fetch.call(this, options));
      };
    }

    if (window.Submissions) {
      window.Submissions.prototype.parse = function (rows) {
        const listed = new Set(rows.map((row) => row.student));
        const absent = (assignments[assignment_id] || []).filter((outcome) => !listed.has(outcome.id));
        const blank = { name: assignment_id, first_name: null, timestamp: null, autograded: false, absent: true };
        return rows.concat(absent.map((outcome) => ({ ...blank, student: outcome.id, last_name: outcome.name })));
      };
    }

    afterDrawing("SubmissionUI", "render", function (row, model) {
      const outcome = outcomeOf(assignment_id, model.get("student"));
      rename(row.$student_name, nameOf(model, model.get("student")));
      if (model.get("timestamp") === null) row.$timestamp.text(model.get("absent") ? "" : "no time");
      if (model.get("absent")) row.$el.find(".autograde, .generate-feedback, .release-feedback").empty();
      if (!outcome) return;
      showMark(row.$score, outcome);
      if (outcome.status !== "graded") {
        const label = $("<span class='label'/>").addClass(LABELS[outcome.status]).text(outcome.status);
        row.$status.attr("data-order", -1).empty().append(label);
      }
    });

    afterDrawing("SubmittedNotebookUI", "render", function (row, model) {
      const outcome = outcomeOf(assignment_id, model.get("student"));
      row.$name.find(".name-shown").text(nameOf(model, model.get("student")));
      if (outcome) row.$score.append(small(`Whole assignment: ${[markInWords(outcome), ...withoutNames(outcome)].join("; ")}`));
    });

    afterDrawing("StudentUI", "render", function (row, model) {
      const own = everyOutcomeOf(model.get("id"));
      const graded = own.map((pair) => pair[1]).filter((outcome) => outcome.status === "graded");
      const total = (key) => rounded(graded.reduce((sum, outcome) => sum + outcome[key], 0));
      rename(row.$name, nameOf(model, model.get("id")));
      row.$email.text(model.get("email") || "");
      row.$score.attr("data-order", total("mark")).text(graded.length ? `${total("mark")} / ${total("outOf")}` : "No mark");
      for (const [name, outcome] of own) {
        const notes = [markInWords(outcome), outcome.lateness, outcome.isTeam && `as ${outcome.name}`];
        row.$score.append(small(`${name}: ${notes.filter(Boolean).join(", ")}`));
      }
      if (own.some(([, outcome]) => outcome.isTeam && outcome.id === model.get("id"))) {
        row.$edit.empty().append(small("Set by `pegboard roster`"));
      }
    });

    afterDrawing("StudentSubmissionUI", "render", function (row, model) {
      const outcome = outcomeOf(model.get("name"), student_id);
      if (!outcome) return row.$score.text("Nothing collected");
      showMark(row.$score, outcome);
      if (outcome.isTeam && outcome.status !== "missing") {
        const link = $("<a/>").attr("href", `${formgrader}/manage_students/${outcome.id}/${model.get("name")}`);
        row.$name.empty().append(link.text(model.get("name")), small(`${outcome.name} (${outcome.members.join(", ")})`).css("margin", 0));
      }
      if (outcome.id !== student_id || outcome.status === "missing") {
        row.$el.find(".code-score, .written-score, .task-score").empty();
      }
    });

    afterDrawing("StudentSubmittedNotebookUI", "render", function (row) {
      const outcome = outcomeOf(assignment_id, student_id);
      if (outcome) row.$score.append(small(`Whole assignment: ${[markInWords(outcome), ...details(outcome)].join("; ")}`));
    });

    afterDrawing("AssignmentUI", "render", function (row, model) {
      if (!row.$score) return; // Manage Assignments shows no marks
      const students = (assignments[model.get("name")] || []).flatMap((each) => each.members.map(() => each));
      const counts = _.countBy(students, "status");
      const marks = students.filter((each) => each.status === "graded").map((each) => each.mark);
      const mean = rounded(marks.reduce((sum, mark) => sum + mark, 0) / marks.length);
      row.$score.text(marks.length ? `${mean} / ${students[0].outOf}` : "No marks");
      row.$score.append(small(Object.keys(counts).sort().map((status) => `${counts[status]} ${status}`).join(", ")));
    });
  }

  function explainAverages() {
    if (!window.NotebookUI) return;
    const text = "These averages are before late penalties, and count a team once and unmarked parts as 0.";
    $("table.table").before($("<p id='pegboard-note' class='text-muted'/>").text(text));
  }

  function sayWhereDueDatesAreSet() {
    $(document).on("show.bs.modal", function (event) {
      const inputs = $(event.target).find("input.modal-duedate, input.duedate, input.modal-timezone, input.timezone");
      inputs.prop("disabled", true).first().after(small("Due dates are set in course/course.toml.").css("margin", 0));
    });
  }

  // On the page where a notebook is marked. Names stay hidden until the marker reveals them.
  function correctMarkingPage() {
    const banner = $("<div id='pegboard-outcome' class='alert' role='status'/>").hide();
    $(".container > .panel").first().before(banner);

    function showResolveButtons() {
      const [outcome] = assignments[assignment_id] || [];
      for (const cell of outcome?.toReview[notebook_id] || []) {
        $(document.getElementsByClassName("score")).filter((_, input) => input.id === cell).closest(".pull-right").find(".mark-graded").show();
      }
    }

    // The line that keeps a packet's rubric lines adding up to the points. No other text is ever replaced.
    function showAdjustments(comments) {
      const rest = (text) => text.replace(/\n[+−][\d.]+: Marker's adjustment/, "");
      for (const [cell, comment] of Object.entries(comments)) {
        const field = document.getElementById(`${cell}-comment`);
        if (!field || field.value === comment || rest(field.value) !== rest(comment)) continue;
        field.value = comment;
        autosize.update(field);
      }
    }

    function refresh() {
      load({ submission: submission_id }).then(function () {
        const [outcome] = assignments[assignment_id] || [];
        if (!outcome) return banner.hide();
        const members = $("<div class='name-shown'/>").text(outcome.isTeam ? `${outcome.name}: ${outcome.members.join(", ")}` : "");
        banner.empty().toggleClass("alert-info", outcome.status === "graded").toggleClass("alert-danger", outcome.status !== "graded");
        banner.append($("<strong/>").text(`Whole assignment: ${markInWords(outcome)}`), withoutNames(outcome).map((text) => $("<div/>").text(text)));
        if (outcome.isTeam) banner.append($("<div/>").text(`One mark for a team of ${outcome.members.length}`));
        banner.append(members.toggle($("nav .name-shown").is(":visible"))).show();
        showResolveButtons();
        showAdjustments(outcome.comments[notebook_id] || {});
      });
    }

    const refreshSoon = _.debounce(refresh, 50);
    afterDrawing("GradeUI", "render", showResolveButtons);
    afterDrawing("CommentUI", "render", function (view, model) {
      view.$comment.attr("placeholder", model.get("auto_comment") || "A comment. The student reads it as you type it.");
      refreshSoon();
    });
    $(document).on("finished_saving", refresh);
    $(document).ajaxError(function (event, reply, request) {
      if (request.type === "PUT") warn("That was NOT saved. Other work may count now: open it again from Manual Grading.");
    });
    refresh();
  }

  if (window.submission_id) {
    $(correctMarkingPage);
  } else {
    correctTables();
    explainAverages();
    sayWhereDueDatesAreSet();
  }
})();
