"""The dialog in which the student chooses columns, and sees what will be read and left out."""

from collections.abc import Mapping
from dataclasses import replace
from html import escape
from itertools import islice

from app.lab.buttons import button, sends
from app.lab.data.reading.cells import spelled
from app.lab.data.reading.source import ENCODINGS, Choice, Source
from app.lab.notation import counted, exact

_PREVIEWED = 4
MOST_LISTED = 200


def answered(choice: Choice, fields: Mapping[str, str]) -> Choice:
    """The choice that the form's fields stand for."""
    source = choice.source
    if (encoding := fields.get("encoding", "")) != source.encoding and encoding in ENCODINGS:
        return Choice.likely(Source(source.name, source.content, encoding))
    if (sheet := fields.get("sheet", "")) != choice.sheet and sheet in source.tables:
        return Choice.likely(source, sheet)
    places = {str(at): at for at in choice.table.names}
    roles = replace(
        choice.roles,
        inputs=tuple(at for text, at in places.items() if f"x-{text}" in fields),
        y=places.get(fields.get("y", ""), choice.roles.y),
        sigma=places.get(fields.get("sigma", "")),
    )
    return replace(choice, roles=roles, answers=fields, fit_totals="totals" in fields)


def _menu(label: str, name: str, options: Mapping[str, str], chosen: object) -> str:
    listed = "".join(
        f'<option value="{escape(value)}"{" selected" * (value == str(chosen))}>'
        f"{escape(text)}</option>"
        for value, text in options.items()
    )
    return (
        f'<label class="field"><span>{escape(label)}</span>'
        f'<select name="{name}" id="file-{name}">{listed}</select></label>'
    )


def _tick(label: str, name: str, on: bool) -> str:
    box = f'<input type="checkbox" name="{name}" id="file-{name}"{" checked" * on}>'
    return f'<label class="tick">{box}{escape(label)}</label>'


def _fields(choice: Choice) -> list[str]:
    source, roles = choice.source, choice.roles
    names = {str(at): name for at, name in choice.table.names.items() if at != roles.held_out}
    ticks = "".join(_tick(name, f"x-{at}", int(at) in roles.inputs) for at, name in names.items())
    sheets = {name: name for name in source.tables}
    fields = [
        _menu("Sheet", "sheet", sheets, choice.sheet) if len(sheets) > 1 else "",
        '<div class="field" role="group" aria-labelledby="file-x">'
        f'<span id="file-x">x, one or several</span><div class="ticks">{ticks}</div></div>',
        _menu("y", "y", names, roles.y),
        _menu("σ of each y", "sigma", {"": "None"} | names, roles.sigma) * (len(names) > 2),
    ]
    if not source.is_workbook and (source.encoding or not "".join(names.values()).isascii()):
        fields.append(_menu("Alphabet of the names", "encoding", ENCODINGS, source.encoding))
    for each in choice.questions:
        options = {"": "Choose…", **each.answers}
        fields.append(_menu(each.text, each.name, options, choice.answers.get(each.name)))
    if rows := choice.selection.totals:
        which = f"Row {rows[0]:,} looks" if len(rows) == 1 else f"{len(rows):,} rows look"
        fields.append(_tick(f"{which} like totals. Fit anyway", "totals", choice.fit_totals))
    return fields


def _preview(choice: Choice) -> str:
    columns = choice.columns.values()
    head = "".join(f'<th scope="col">{escape(column.label)}</th>' for column in columns)
    body = "".join(
        f'<tr><th scope="row">{choice.table.start + row + 1:,}</th>'
        f"{''.join(f'<td>{exact(float(column.values[row]))}</td>' for column in columns)}</tr>"
        for row in choice.selection.rows[:_PREVIEWED].tolist()
    )
    return (
        '<div class="scroll" tabindex="0" role="group" aria-label="The first points"><table>'
        f'<thead><tr><th scope="col">Row</th>{head}</tr></thead><tbody>{body}</tbody></table></div>'
    )


def _left_out(choice: Choice) -> str:
    left_out = choice.selection.left_out
    if not left_out:
        return ""
    items = [
        f"<li><b>Row {number:,}:</b> {escape(why)}</li>"
        for number, why in islice(left_out.items(), MOST_LISTED)
    ]
    if len(left_out) > MOST_LISTED:
        whole = '<button type="button" data-export="left-out">Download the whole list</button>'
        items.append(f"<li>… and {len(left_out) - MOST_LISTED:,} more. {whole}</li>")
    return (
        f"<h3>{counted(len(left_out), 'row')} left out</h3>"
        f'<ul class="scroll" tabindex="0" aria-label="Rows left out">{"".join(items)}</ul>'
    )


def form(choice: Choice) -> str:
    obstacle = choice.obstacle
    load = "Load" if obstacle else f"Load {counted(len(choice.selection.rows), 'point')}"
    return (
        f'<form {sends("file-load")} data-change="file-choice">'
        f"<h2>{escape(spelled(choice.source.name, 60))}</h2>{''.join(_fields(choice))}"
        f'<p class="mistake" role="alert">{escape(obstacle)}</p>'
        f"{'' if obstacle else _preview(choice)}{_left_out(choice)}"
        f'<p class="actions"><button class="primary"{" disabled" * bool(obstacle)}>{load}</button>'
        f"{button('Cancel', 'close', part='file-dialog')}"
        "<small>The file stays in this browser.</small></p></form>"
    )
