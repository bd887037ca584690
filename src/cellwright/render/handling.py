"""How a live view answers its user. The window and an exported page both go by these."""

# In steps a second. One notch beyond the last, a world runs flat out.
STEADY_SPEEDS = (1, 2, 4, 8, 15, 30, 60, 120, 250, 500, 1000, 2000, 4000, 8000, 16000)
FIRST_SPEEDS = {1: 60, 2: 30, 3: 15}  # by dimensions
# Seconds. A longer gap between frames is a stall, such as a hidden window, and is not made up for.
LONGEST_GAP = 1.0
REST_SECONDS = 0.4  # that a quick draft stays unchanged before it is drawn again, smoothly
LONGEST_POLISH = 1.5  # seconds for that smooth picture, during which input has to wait
SPIN_DEGREES_A_SECOND = 12
LOWEST_CUBES_PITCH = 2  # degrees; from below the plane there is nothing to see
KEY_ZOOM = 2**0.5
WHEEL_UNITS_TO_DOUBLE = 300  # a notch is 100
