"""The misconceptions behind the wrong answers to the questions about the fit on screen."""

from app.lab.notation import MAP, MLE
from app.lab.quiz.question import Misconception

SWAPPED = Misconception(
    "MLE and MAP swapped",
    f"The fit that follows the points better is the {MLE}: nothing else holds it back.",
)
PRIOR_HELPS_FIT = Misconception(
    "A prior improves the fit",
    "A prior may help on new points. On the fitted ones it can only cost likelihood.",
)
SAME_FIT = Misconception(
    "Two routes to one fit", "They optimise different objectives, and here they end up apart."
)
MLE_WINS_ALL = Misconception(
    "The MLE wins every score",
    f"The {MLE} is best on the likelihood alone. It takes no notice of what its weights cost.",
)
GAMMA_AS_STRENGTH = Misconception(
    "γ taken for the strength",
    "γ is the prior’s width and divides the penalty: the smaller it is, the harder the pull.",
)
MLE_FEELS_PRIOR = Misconception(
    "The MLE feels the prior", f"γ is nowhere in the likelihood, so it cannot move the {MLE}."
)
ONLY_THE_MEAN = Misconception(
    "Only the prior’s centre matters",
    f"The centre says where the {MAP} is pulled to. The width says how hard.",
)
TAILS_ONLY_RESCALE = Misconception(
    "σ only rescales any loss",
    "That holds for squared and absolute loss. Here σ is inside a logarithm, and won’t factor out.",
)
SIGMA_MOVES_MLE = Misconception(
    "σ moves the MLE", "Every residual’s cost changes by one factor, so the same weights still win."
)
MAP_IGNORES_NOISE = Misconception(
    "σ belongs to the MLE alone", f"The {MAP} has the same loss in its objective, σ and all."
)
BALANCE = Misconception(
    "The balance overlooked",
    f"The {MAP} moves just when the penalty’s weight against the loss changes. Mind the powers "
    "of σ and γ.",
)
DATA_AGAINST_PRIOR = Misconception(
    "Data and prior misweighed",
    "More points multiply the loss, and a smaller γ the penalty. The one that grows more gains.",
)
REPEATS_SAY_NOTHING = Misconception(
    "Repeats tell nothing new",
    f"They leave the {MLE} alone, but each counts as fresh evidence against the prior.",
)
UPSIDE_DOWN = Misconception(
    "λ upside down", "A wider prior must mean less penalty, so γ goes underneath."
)
NO_SQUARES = Misconception("A square dropped", "Both Gaussians divide by a variance: σ² and γ².")
ALWAYS_RIDGE = Misconception(
    "Ridge’s λ for every prior", "σ²/γ² needs two Gaussians. A Laplace prior charges |w|/γ."
)
LOST_TWO = Misconception(
    "A factor of 2 astray", "A Gaussian’s exponent has a 2 underneath, and a Laplace’s has none."
)
SMALL_IS_ZERO = Misconception(
    "Shrinking taken for selecting",
    "Any penalty makes weights small. Only one with a corner holds them exactly at its centre.",
)
ONE_SHRINKS = Misconception(
    "Only some priors shrink",
    "Each charges for distance from its centre, so each pulls towards it.",
)
