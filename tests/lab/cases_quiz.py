"""Each family's text and key for some seeds, for running inside the packed runtime as well."""

from app.lab.quiz import forms, marking, plots, rounds
from app.lab.quiz.bank import bank
from app.lab.quiz.question import Challenge, Numeric, Sketch
from app.lab.quiz.working import Work


def answers(reference, full):
    found = {"rounds": " ".join(rounds.choose(rounds.pool(()), s, {}).link() for s in range(5))}
    for name, family in bank().items():
        for seed in range(40 if full else 3):
            question = family.ask(seed)
            answer, key = question.answer, marking.key(question)
            texts = [question.prompt, *forms.option_texts(question), *question.hints]
            texts += [forms.key_text(question), question.solution]
            found[f"{name}/{seed}/text"] = "\n".join(texts)
            if isinstance(answer, Numeric | Sketch):
                found[f"{name}/{seed}/key"] = [float(part) for part in key.split(",")]
            else:
                found[f"{name}/{seed}/key"] = key
            if isinstance(answer, Challenge):
                found[f"{name}/{seed}/solved"] = str(marking.mark(question, key).right)
            # Drawing it shows that the packed runtime holds all that the plots import.
            for phase, picture in enumerate(
                (plots.asking(question, Work()), plots.answered(question, key))
            ):
                if picture:
                    found[f"{name}/{seed}/axes{phase}"] = [picture.y.low, picture.y.high]
    return found
