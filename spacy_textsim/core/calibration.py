import numpy as np

# Draws a fit on a handful of pairs back towards no change.
_PRIOR_STRENGTH = 1.0


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def fit_temperature(
    logits: np.ndarray, targets: np.ndarray, rarities: np.ndarray
) -> tuple[float, float]:
    """The a and b for which softmax(a logits + b rarities) has the least cross-entropy."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    def measure_loss(line: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(line[0] * logits + line[1] * rarities, axis=1)
        errors, shift = np.exp(logs) - targets, line - [1, 0]
        gradient = np.array([np.vdot(errors, logits), errors.sum(axis=0) @ rarities])
        loss = _PRIOR_STRENGTH * shift @ shift / 2 - logs[targets].sum()
        return loss, gradient + _PRIOR_STRENGTH * shift

    bounds = [(0.01, None), (None, None)]
    slope, lift = minimize(measure_loss, [1.0, 0.0], jac=True, bounds=bounds, tol=1e-5).x
    return float(slope), float(lift)


def fit_platt_scaling(logits: np.ndarray, targets: np.ndarray) -> tuple[float, float]:
    """The slope and offset with the least cross-entropy. Targets may lie between 0 and 1."""
    from scipy.optimize import minimize

    def measure_loss(line: np.ndarray) -> float:
        scaled = line[0] * logits.astype(np.float64) + line[1]
        prior = _PRIOR_STRENGTH * ((line[0] - 1) ** 2 + line[1] ** 2) / 2
        return float(np.sum(np.logaddexp(0, scaled) - targets * scaled) + prior)

    slope, offset = minimize(measure_loss, [1.0, 0.0], bounds=[(0.01, None), (None, None)]).x
    return float(slope), float(offset)
