"""What the checks currently say, across all inputs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from fourcounts.base.metrics import ALL
from fourcounts.expectations.checks import Suite
from fourcounts.store.manifest import CheckResult, Manifest, Verdict
from fourcounts.validation import parts, predictions, references


@dataclass(frozen=True)
class Standing:
    suite: Suite
    verdict: Verdict
    model: str = ALL
    reference: str = ALL


def standing(manifest: Manifest) -> Iterator[Standing]:
    """The newest verdict on each input that still exists."""
    yield Standing("rubric", manifest.rubric_verdict)
    yield Standing("arrivals", manifest.arrivals_verdict)
    for file in manifest.files.values():
        if file.kind != "predictions":
            yield Standing("files", file.verdict, reference=file.name)
        else:
            names = list(file.parts) or [file.name]
            yield Standing("files", file.verdict, model=names[0] if len(names) == 1 else ALL)
    for name in references.names(manifest):
        if name in manifest.references and not parts.is_unreadable(manifest, "references", name):
            version = manifest.references[name]
            yield Standing("references", version.verdict, reference=name)
            if version.undrawn and version.unlike == version.unlike_splits:
                yield Standing("labels", version.labels_verdict, reference=name)
    for name in predictions.names(manifest):
        if name in manifest.models and not parts.is_unreadable(manifest, "predictions", name):
            yield Standing("predictions", manifest.models[name].verdict, model=name)
    for name, verdict in manifest.habits.items():
        yield Standing("habits", verdict, reference=name)
    verdicts = {(r.model, r.reference): r.verdict for r in manifest.results}
    verdicts |= {(f.model, f.reference): f.verdict for f in manifest.failures}
    for (model, reference), verdict in verdicts.items():
        yield Standing("scores", verdict, model, reference)


def refusals(manifest: Manifest) -> list[str]:
    return messages(standing(manifest), blocking=True)


def warnings(manifest: Manifest) -> list[tuple[Standing, CheckResult]]:
    """Of the inputs that were accepted: a refused one has worse to tell."""
    accepted = (entry for entry in standing(manifest) if not entry.verdict.refused)
    return [(e, check) for e in accepted for check in e.verdict.checks if not check.passed]


def messages(entries: Iterable[Standing], *, blocking: bool) -> list[str]:
    checks = (check for entry in entries for check in entry.verdict.checks)
    return list(dict.fromkeys(c.message for c in checks if c.message and c.blocking == blocking))
