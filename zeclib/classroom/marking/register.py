"""Whose work is whose. Where that is in doubt the work is kept apart, and the teacher is told."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from zeclib.classroom.homework.codes import digest
from zeclib.classroom.homework.hand_ins import HandIn
from zeclib.classroom.marking.intake import Received
from zeclib.classroom.marking.markbook import Member
from zeclib.classroom.marking.platforms import Platform, has_id_of, names_not_read, sender
from zeclib.classroom.marking.starts import joined
from zeclib.keeping import names

T = TypeVar("T")


@dataclass(eq=False)
class Learner:
    name: str  # no other learner's
    on_roster: bool = False
    ids: Mapping[str, str] = field(default_factory=dict)
    work: list[Received] = field(default_factory=list)
    named_by_teacher: set[str] = field(default_factory=set)  # tags
    could_be: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def tags(self) -> list[str]:
        return sorted({tag(hand_in) for _, hand_in in self.work})


def tag(hand_in: HandIn) -> str:
    """Shared by the files of one learner's one start at the homework."""
    return digest(f"{hand_in.id} {min(names.forms(hand_in.name))}")


def is_known_by(ids: Mapping[str, str]) -> bool:
    """Canvas lists a learner's section among their ids, and the whole class shares it."""
    return any(id.strip("-") for heading, id in ids.items() if heading.lower() != "section")


class Register:
    """The roster in its order, then everyone else. The order in which files came plays no part."""

    def __init__(
        self,
        received: Iterable[Received],
        rosters: Sequence[Sequence[Member]],
        owners: Mapping[str, str],
        platform: Platform | None = None,
    ) -> None:
        """`owners` is the teacher's word, by tag. Work that is given to nobody is set aside."""
        self.learners: dict[str, Learner] = {}
        self.set_aside: list[Received] = []
        self.platform = platform or Platform()  # by whose rule the files' names are read
        self._spelt: dict[str, str] = {}  # each name, without the number that sets it apart
        self._listed = [self._add(name, ids) for name, ids in (rosters[-1] if rosters else ())]
        by_ids = _index(self._listed, lambda each: [frozenset(each.ids.items())])
        self._by_form = _index(self._listed, lambda each: names.forms(self._spelt[each.name]))
        formerly = {
            name: same[0]
            for roster in rosters[:-1]
            for name, ids in roster
            if is_known_by(ids) and len(same := by_ids.get(frozenset(ids.items()), [])) == 1
        }
        self._formerly = _index(formerly.items(), lambda each: names.forms(each[0]))
        starts: dict[str, list[Received]] = defaultdict(list)
        for each in sorted(received, key=_in_order):
            starts[tag(each.hand_in)].append(each)
        starts = joined(starts, owners)
        files = [file for work in starts.values() for file, _ in work]
        self.notes = names_not_read(self.platform, list(self._spelt.values()), files)
        for work in (work for key, work in starts.items() if key not in owners):
            self._enter(work)
        for key in (key for key in starts if key in owners):
            if owners[key]:
                learner = self.called(owners[key])
                learner.named_by_teacher.add(key)
                self._give(learner, starts[key])
            else:
                self.set_aside += starts[key]
        _note_doubts(list(self.learners.values()), self._spelt)
        _note_copies(list(self.learners.values()))

    @property
    def tags_set_aside(self) -> set[str]:
        return {tag(hand_in) for _, hand_in in self.set_aside}

    def find(self, name: str) -> Learner | None:
        """The one learner whom the teacher means by that name, if there is one."""
        if name in self.learners:
            return self.learners[name]
        found = self._listed_as(name) or [
            each for each in self.learners.values() if names.same(each.name, name)
        ]
        return found[0] if len(found) == 1 else None

    def called(self, name: str) -> Learner:
        return self.find(name) or self._add(name)

    def _enter(self, work: list[Received]) -> None:
        name = work[0].hand_in.name
        listed = self._listed_as(name)
        senders = self._senders(work)
        if len(senders) == 1 and (not listed or senders[0] in listed):
            if not listed and not names.alike(name, senders[0].name):
                senders[0].notes.append(f"The file that they uploaded has the name {name} in it.")
            listed = senders
        if len(listed) > 1:  # only the very spelling will do, and only once
            exact = [each for each in listed if self._spelt[each.name].lower() == name.lower()]
            listed = exact if len(exact) == 1 and not exact[0].work else []
        learner = listed[0] if listed else self._add(name)
        for other in (each for each in senders if each is not learner):
            other.notes.append(f"Uploaded a file with the name {name} in it, and it is under that.")
        self._give(learner, work)

    def _senders(self, work: list[Received]) -> list[Learner]:
        found = {}
        for by in filter(None, (sender(file, self.platform.name) for file, _ in work)):
            by_id = [
                each
                for each in self._listed
                if has_id_of(by, self._spelt[each.name], each.ids, self.platform)
            ]
            if len(listed := by_id or self._listed_as(by.name)) == 1:
                found[listed[0].name] = listed[0]
        return list(found.values())

    def _listed_as(self, name: str) -> list[Learner]:
        forms = sorted(names.forms(name))
        found = [each for form in forms for each in self._by_form.get(form, ())]
        former = (each for form in forms for _, each in self._formerly.get(form, ()))
        return list(dict.fromkeys(found or former))

    def _add(self, name: str, ids: Mapping[str, str] | None = None) -> Learner:
        label, number = name, 1
        while label in self.learners:
            number += 1
            label = f"{name} ({number})"
        self.learners[label], self._spelt[label] = Learner(label, ids is not None, ids or {}), name
        return self.learners[label]

    @staticmethod
    def _give(learner: Learner, work: list[Received]) -> None:
        if learner.work:
            learner.notes.append(
                f"{learner.work[0].file} and {work[0].file} were begun separately. They are taken "
                "as one learner's. If one is someone else's, say whose."
            )
        learner.work += work
        for name in dict.fromkeys(filter(None, (each.hand_in.begun_as for each in work))):
            learner.notes.append(f"Begun under the name {name}, and marked by that name's numbers.")


def _in_order(received: Received) -> tuple[object, ...]:
    file, hand_in = received
    return names.words(hand_in.name), hand_in.id, hand_in.time, hand_in.name, file


def _index(items: Iterable[T], keys: Callable[[T], Iterable[Hashable]]) -> dict[Hashable, list[T]]:
    found = defaultdict(list)
    for item in items:
        for key in keys(item):
            found[key].append(item)
    return dict(found)


def _close_pairs(
    learners: list[Learner], spelt: Mapping[str, str]
) -> list[tuple[Learner, Learner]]:
    """Pairs that include all whose names are alike, so that a big class need not try every pair."""
    spellings = dict(enumerate(spelt[each.name] for each in learners))
    spelling = names.forms if all(each.on_roster for each in learners) else names.near_forms
    near = _index(spellings, lambda at: spelling(spellings[at]))
    pairs = {(one, other) for close in near.values() for one in close for other in close}
    if spelling is names.near_forms:  # each word of a short form starts a word of the full name
        words = {at: names.words(name) for at, name in spellings.items()}
        starts = _index(words, lambda at: {w[:n] for w in words[at] for n in range(1, len(w) + 1)})
        for at, own in words.items():
            fewest = min((starts[word] for word in own), key=len, default=[])
            pairs |= {(min(at, other), max(at, other)) for other in fewest}
    return [(learners[one], learners[other]) for one, other in sorted(pairs) if one < other]


def _note_doubts(learners: list[Learner], spelt: Mapping[str, str]) -> None:
    for pair in _close_pairs(learners, spelt):
        first, second = (spelt[each.name] for each in pair)
        # The roster and the teacher settle who is who, unless a learner could not tell.
        could_confuse = names.same if all(each.on_roster for each in pair) else names.alike
        if could_confuse(first, second):
            for one, other in (pair, pair[::-1]):
                one.could_be.append(other.name)
    for learner in learners:
        others = " or ".join(learner.could_be)
        if others and not learner.named_by_teacher:
            learner.notes.append(
                f"Could be mixed up with {others}. Their marks are kept apart."
                if learner.work
                else f"The work under the name {others} could be this learner's."
            )


def _note_copies(learners: list[Learner]) -> None:
    owners: dict[str, dict[str, Learner]] = defaultdict(dict)
    for learner in learners:
        for _, hand_in in learner.work:
            owners[hand_in.id][learner.name] = learner
    for sharing in (each for each in owners.values() if len(each) > 1):
        for name, learner in sharing.items():
            others = " and ".join(other for other in sharing if other != name)
            learner.notes.append(f"This file and that of {others} began as one and the same.")
