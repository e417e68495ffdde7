import numpy as np


def differentiate(loss, array, step=1e-6):
    """The gradient of `loss()` with respect to an array that it reads, by central differences."""
    gradient = np.zeros_like(array)
    for place in np.ndindex(array.shape):
        value = array[place]
        array[place] = value + step
        above = loss()
        array[place] = value - step
        gradient[place] = (above - loss()) / (2 * step)
        array[place] = value
    return gradient
