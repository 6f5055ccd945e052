"""What is known so far of which number on a sheet is which quantity."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from lsreport.checker.claims import Candidate, Trust
from lsreport.checker.companions import is_an_error_of, is_standard_error_of, says_error_of, stands_as_an_error_of
from lsreport.checker.entries import CORRECT, WRONG, Entry, Finding
from lsreport.checker.judge import Judge
from lsreport.checker.labels import Labels
from lsreport.checker.pages import Page, Run
from lsreport.checker.places import Places
from lsreport.checker.quantities import COUNTS, LINE, Quantity
from lsreport.checker.scores import is_result
from lsreport.checker.texts import worked_texts

_MOST_CELLS = 1500


class Recognition:
    def __init__(
        self, judge: Judge, labels: Labels, pages: Sequence[Page], runs: Sequence[Run], unread: Collection[Entry] = ()
    ) -> None:
        """`unread` cells belong to the table, but to none of its runs."""
        self.unread = unread
        self.judge, self.graph, self.found, self.labels = judge, judge.graph, judge.replay.found, labels
        self.pages = {page.name: page for page in pages}
        self.runs = list(runs)
        self.columns: dict[Run, str] = {}
        self.places = Places(judge, labels, self.columns)
        self.known: dict[Entry, str] = {}
        self.labelled: dict[Entry, str] = {}  # the single numbers among them, each with its label
        self.singles: dict[Candidate, Finding] = {}
        self.candidates: list[Candidate] = []
        self.guesses: dict[Candidate, Finding] = {}  # known by their value alone, so other evidence may overturn them
        self.misnamed: set[Candidate] = set()  # right as one quantity, with a label that also names another
        self.taken = 0
        self.reserve: list[Candidate] = []  # cells of unrecognised columns, which might be a list of results
        self.scalars = [one for one in self.graph.values() if not one.is_column and judge.truth[one.id] is not None]
        self.compared: set[Candidate] = set()
        self.copies: dict[Entry, list[Candidate]] = {}  # the cells that only repeat each one, as in a matrix of sums
        for run in self.runs:
            run.claims = labels.header(run)

    def take_column(self, run: Run, id: str, findings: Sequence[Finding | None]) -> None:
        self.judge.replay.record(id, findings)
        self.columns[run] = id
        self.taken += 1
        self.known.update((entry, id) for _, entry in run.filled)
        self.runs = [other for other in self.runs if not _overlaps(run, other)]
        for candidate, guess in list(self.guesses.items()):
            if run.is_followed_by(candidate.entry) and not self.graph[guess.quantity].standard:
                self._release(candidate)
        self.candidates = [candidate for candidate in self.candidates if candidate.entry not in self.known]
        self.places.claim(self.candidates, [run])

    def take(self, candidate: Candidate, finding: Finding) -> None:
        if candidate in self.guesses or (candidate in self.singles and self._may_be_retaken(candidate, finding)):
            self._release(candidate)
        elif candidate.entry in self.known:
            return  # it only repeats another cell, and was taken along with that
        self.candidates.remove(candidate)
        is_first = not self.found.keys() & set(LINE)
        self.judge.replay.record(finding.quantity, [finding])
        self.taken += 1
        self.known[candidate.entry] = finding.quantity
        self.labelled[candidate.entry] = candidate.label
        self.singles[candidate] = finding
        if any(trust and id != finding.quantity for id, trust in candidate.claims.items()) and not finding.origin:
            self.misnamed.add(candidate)
        for other in self.candidates if finding.quantity in ("slope", "intercept") else ():
            error = f"{finding.quantity}_error"
            if error in self.graph and not other.heard and (trust := stands_as_an_error_of(other, candidate)):
                other.claims = dict.fromkeys(other.claims, Trust.HINT) | {error: trust}
            if other.claims.get(finding.quantity) and is_first and not other.in_text:
                other.heard = False  # a letter that could be either can now be only the other
            is_an_error = any(other.claims.get(f"{id}_error") for id in LINE)  # β₁ may be either's letter
            if is_an_error and error in self.graph and is_standard_error_of(other.label, candidate.label):
                other.heard = other.heard and other.claims.get(error) == Trust.SURE
                other.claims = dict.fromkeys(other.claims, Trust.HINT) | {error: Trust.SURE}
            elif error in self.graph and not other.claims and says_error_of(other.label, candidate.label):
                other.claim(error, Trust.LIKELY)
            elif other.claims.get(error) and is_an_error_of(other.label, candidate.label):
                other.claims = dict.fromkeys(other.claims, Trust.HINT) | {error: other.claims[error]}
        for copy in self.copies.pop(candidate.entry, ()) if not is_result(finding.quantity) else ():
            is_free = finding.quantity in copy.claims or not any(copy.claims.values())
            if (
                is_free
                and copy in self.candidates
                and (again := self.judge.follows(self.graph[finding.quantity], copy.entry))
            ):
                self.take(copy, again)

    def retake(self, candidate: Candidate, finding: Finding) -> None:
        """Whatever it has been taken as."""
        if candidate in self.singles:
            self._release(candidate)
        self.copies.pop(candidate.entry, None)
        self.take(candidate, finding)

    def _may_be_retaken(self, candidate: Candidate, finding: Finding) -> bool:
        return finding.verdict == WRONG and (candidate in self.misnamed or not any(candidate.claims.values()))

    def take_by_value(self, candidate: Candidate, finding: Finding) -> None:
        self.take(candidate, finding)
        quantity = self.graph[finding.quantity]
        is_long = candidate.entry.written.figures > 3 or (quantity.id in LINE and finding.verdict == CORRECT)
        if not (quantity.id in candidate.claims or quantity.id in COUNTS or (quantity.standard and is_long)):
            self.guesses[candidate] = finding

    def _release(self, candidate: Candidate) -> None:
        self.guesses.pop(candidate, None)
        self.misnamed.discard(candidate)
        self.judge.replay.retract(self.singles.pop(candidate))
        del self.known[candidate.entry], self.labelled[candidate.entry]
        self.compared.discard(candidate)
        self.candidates.append(candidate)

    def can_be_run_again(self) -> bool:
        """Whether it is small enough for its formulas to be worked out many times."""
        return sum(len(page.entries) for page in self.pages.values()) <= _MOST_CELLS

    def has_inputs_of(self, quantity: Quantity) -> bool:
        return any(all(id in self.found or id in COUNTS for id in way.inputs) for way in quantity.ways)

    def has_unknown_columns(self) -> bool:
        return not all(run.counts for run in self.runs)

    def has_a_mistake(self) -> bool:
        """After one, their numbers are harder to foresee, and more of them pass for something else."""
        return any(one and one.verdict == WRONG for _, findings in self.judge.replay.records() for one in findings)

    def is_settled(self, id: str) -> bool:
        return id in self.found and all(guess.quantity != id for guess in self.guesses.values())

    def is_right_as_a_result(self, candidate: Candidate) -> bool:
        """By its value alone, as a number with no label may be."""
        finding = self.guesses.get(candidate)
        quantity = self.graph[finding.quantity] if finding else None
        return bool(quantity and is_result(quantity.id) and self.judge.is_true(quantity, candidate.entry))

    def is_under_its_column(self, candidate: Candidate, quantity: Quantity) -> bool:
        is_a_sum = quantity.kind == "total" and quantity.id in candidate.claims
        return is_a_sum and any(run.is_followed_by(candidate.entry) for run in self.columns)

    def neighbours(self, candidate: Candidate, reach: int) -> Iterator[Entry]:
        """The recognised single numbers in line with it."""
        return (entry for entry in self.labelled if entry.distance(candidate.entry) <= reach)

    def left_alone(self) -> Mapping[Entry, None]:
        """The numbers that were not recognised, other than a table's own counters and further data."""
        missing = {"slope", "intercept"} - self.found.keys()
        wanted = missing | ({"slope_error", "intercept_error"} - self.found.keys())
        loose = (one.entry for one in self.candidates if not one.in_text or wanted & one.claims.keys())
        worked = (entry for run in self.runs for _, entry in run.filled if run.claims or entry.formula)
        read = {(entry.sheet, entry.address) for entry in self.known if entry.is_part} if missing else set()
        texts = (entry for page in self.pages.values() if missing for entry in worked_texts(page))
        unread = (entry for entry in texts if (entry.sheet, entry.address) not in read)
        return dict.fromkeys(entry for entry in (*loose, *worked, *unread) if entry not in self.known)


def _overlaps(one: Run, other: Run) -> bool:
    same_line = (one.page, one.across, one.line) == (other.page, other.across, other.line)
    return same_line and one.positions[0] <= other.positions[-1] and other.positions[0] <= one.positions[-1]
