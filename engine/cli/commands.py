"""What `stepforward run` and `stepforward predict` do."""

import json
import os
from collections.abc import Callable, Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any

from ..analysis.assessing import QUICK_SECONDS, add_assessment, estimate_seconds
from ..analysis.comparing import Comparison, compare, for_new_data, side_by_side
from ..analysis.finishing import add_advice, add_fit
from ..analysis.predicting import predict
from ..analysis.run import Run
from ..analysis.selection import finished
from ..analysis.summary import as_dict, comparison_as_dict
from ..core.errors import StepforwardError
from ..core.options import make_settings
from ..core.settings import Settings
from ..data.options import ReadOptions
from ..data.reading import read_table
from ..data.table import Table
from ..project import SUFFIX, Project, open_project, save_project
from ..report import grids
from ..report.formats import format_of
from ..report.sheets import write_frame
from ..report.terminal import as_text, summary

Exporter = Callable[[str, Table, Run, Comparison | None], None]
Options = dict[str, Any]


def _given(options: Options, kind: type) -> Options:
    return {field.name: options[field.name] for field in fields(kind) if field.name in options}


def _read(path: str, options: Options) -> Table:
    given = _given(options, ReadOptions)
    if "missing_markers" in given:
        given["missing_markers"] = tuple(given["missing_markers"])
    return read_table(path, ReadOptions(**given))


def _protect(outputs: Iterable[str], inputs: Iterable[str]) -> None:
    for source in filter(os.path.exists, inputs):
        for output in filter(os.path.exists, outputs):
            if os.path.samefile(source, output):
                raise StepforwardError(
                    f'"{output}" is being read, so choose another name to write.'
                )


def _is_project(path: str) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def _saved_run(project: Project) -> Run | None:
    return None if project.current is None else project.runs[project.current]


def run_command(options: Options, export: Exporter) -> str:
    file, reports, changes = options["file"], options.get("report", []), _given(options, Settings)
    for report in reports:
        format_of(Path(report))
    _protect(reports, [file, options.get("data", "")])
    if "save" in options and not _is_project(options["save"]):
        raise StepforwardError(f'The name of a project must end in "{SUFFIX}".')

    earlier, run, comparison = tuple[Run, ...](), None, None
    if _is_project(file):
        project = open_project(Path(file))
        table, earlier, run = project.table, project.runs, _saved_run(project)
        settings = run.settings if run else project.settings
        if not settings.target and "target" not in changes:
            raise StepforwardError("The project has no target yet. Name one with --target.")
        if "data" in options:
            table, earlier = _read(options["data"], options), ()
            settings = for_new_data(table, settings) if settings.target else settings
        if "steps" in changes:
            changes["steps"] = [*settings.steps, *changes["steps"]]
        if "model" in changes:
            changes = {"criterion": None, "event": None} | changes
        settings = make_settings(vars(settings) | changes)
        if run is None or changes or "data" in options:
            saved, run = run, add_advice(table, finished(table, settings))
            comparison = side_by_side([saved, run]) if saved and "data" in options else None
        else:
            earlier = tuple(each for each in earlier if each is not run)
    elif "data" in options:
        raise StepforwardError(f'--data goes with a project, and "{file}" is not one.')
    elif "target" not in changes:
        raise StepforwardError("Name the column to explain with --target.")
    else:
        table = _read(file, options)
        run = finished(table, make_settings(changes))

    if run.fit is None:
        run = add_advice(table, run)
    wanted = "assess" in options or (bool(reports) and estimate_seconds(run) <= QUICK_SECONDS)
    if wanted and run.assessment is None:
        run = add_assessment(table, run)
    if "compare" in options:
        comparison = compare(table, run.settings)
    if "save" in options:
        runs = (*earlier, run)
        save_project(Project(table, run.settings, runs, len(runs) - 1, ()), Path(options["save"]))
    for report in reports:
        export(report, table, run, comparison)
    return _as_json(run, comparison) if "json" in options else _as_text(run, comparison)


def _as_json(run: Run, comparison: Comparison | None) -> str:
    extra = {"comparison": comparison_as_dict(comparison)} if comparison else {}
    return json.dumps(as_dict(run) | extra, allow_nan=False)


def _as_text(run: Run, comparison: Comparison | None) -> str:
    parts = [summary(run), *([as_text(grids.comparison(comparison))] if comparison else [])]
    return "\n\n".join(parts)


def predict_command(options: Options) -> str:
    _protect([options["out"]], [options["project"], options["file"]])
    project = open_project(Path(options["project"]))
    if (run := _saved_run(project)) is None:
        raise StepforwardError("The project holds no result yet. Run it, and save it again.")
    table = _read(options["file"], options)
    prediction = predict(run if run.fit else add_fit(project.table, run), table)
    write_frame(prediction.frame, Path(options["out"]))
    return "\n".join([prediction.summary, *(f"Note: {note.text}" for note in table.notes)])
