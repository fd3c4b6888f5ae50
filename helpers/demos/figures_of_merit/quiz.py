"""The self-check questions of lecture 6."""

from helpers.demos import Question, Quiz, right, wrong


def quiz() -> Quiz:
    return Quiz(
        Question(
            "A rule has TP = 30, FP = 10, FN = 20 and TN = 940. What is its precision?",
            [
                wrong("0.60", "That is the recall, 30 of the 50 events that really are positive."),
                right("0.75", "Of the 40 events that the rule selects, 30 are positive."),
                wrong("0.97", "That is the accuracy, which the 940 true negatives dominate."),
                wrong("0.01", "That is the false positive rate, 10 of the 950 negatives."),
            ],
        ),
        Question(
            "You raise the threshold. Which of these can go up?",
            [
                wrong("Recall", "Events only leave the selection, so TP cannot grow."),
                wrong("The false positive rate", "FP cannot grow, and FP + TN stays the same."),
                wrong("The AUC", "It sums up all thresholds, so it depends on none of them."),
                right(
                    "Precision", "It rises when a negative leaves, and falls when a positive does."
                ),
            ],
        ),
        Question(
            "You replace every score by its square root; all scores are positive. What happens to "
            "the ROC curve?",
            [
                right(
                    "Nothing",
                    "The order of the events is the same, so the same selections can be made.",
                ),
                wrong(
                    "It moves up, because scores between 0 and 1 grow.",
                    "A given threshold now selects more: another point of the same curve.",
                ),
                wrong(
                    "It sags, because the scores are no longer good probabilities.",
                    "They are not, but the ROC curve sees only how the events are ranked.",
                ),
            ],
        ),
        Question(
            "A test finds 90% of the ill and alarms 10% of the healthy. One person in 100 is ill. "
            "About what share of those alarmed are ill?",
            [
                wrong("90%", "That would be so only if half of the people tested were ill."),
                wrong("1%", "That is the share before the test, and an alarm does raise it."),
                right("8%", "Among 1,000 people there are 9 true alarms and 99 false ones."),
            ],
        ),
        Question(
            "Missing a fault costs 9 times as much as a false alarm. Above what probability of a "
            "fault should you raise the alarm?",
            [
                wrong("0.9", "That swaps the costs. Costly misses call for a low threshold."),
                right("0.1", "At p = 0.1 both choices cost the same: 0.9 × 1 and 0.1 × 9."),
                wrong("0.5", "That minimises the number of mistakes, which is not their cost."),
            ],
        ),
        Question(
            "A tighter selection keeps half of the signal and a ninth of the background, which "
            "stays large. What happens to the significance?",
            [
                right(
                    "It grows 1.5 times.", "In s/√b the top is halved and the bottom divided by 3."
                ),
                wrong("It grows 4.5 times.", "That is s/b. The background fluctuates only by √b."),
                wrong(
                    "It is halved.", "The excess is halved, but the noise that hides it falls more."
                ),
            ],
        ),
    )
