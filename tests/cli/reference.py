"""A plain lattice gas with one byte per site, for the program to equal bit for bit.

Bit c of a byte is channel c: 0 to 5 point at 0, 60 ... 300 degrees and 6 is at rest. HPP uses 0, 1,
3 and 4, at right angles. Momentum counts half links along x and rows along y. As in a checkpoint,
boundaries are solid columns and rows after the last: first the far side, then the near one.
"""

import functools

import numpy as np

HEXAGON = {0: (2, 0), 1: (1, 1), 2: (-1, 1), 3: (-2, 0), 4: (-1, -1), 5: (1, -1)}
VELOCITIES = {
    "hpp": {0: (2, 0), 1: (0, 1), 3: (-2, 0), 4: (0, -1)},
    "fhp1": HEXAGON,
    "fhp2": {**HEXAGON, 6: (0, 0)},
    "fhp3": {**HEXAGON, 6: (0, 0)},
}
# The occupied channels before and after, at chirality 1 and in one of six orientations.
RULES = {"fhp1": "03>14 024>135"}
RULES["fhp2"] = RULES["fhp1"] + " 036>146 0246>1356 06>15 15>06"
RULES["fhp3"] = RULES["fhp2"] + (
    " 013>026 026>125 125>013 0136>0124 0124>1256 1256>0136"
    " 0134>1245 01346>12456 01234>12356 12356>01234"
)
INWARD = {"xmin": (0, 1, 5), "xmax": (3, 2, 4), "ymin": (1, 2), "ymax": (4, 5)}
STATES = np.arange(128)
HELD_STEPS = 32  # boundary values are held this long


def mix64(x):
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
    return x ^ x >> 31


def branch(key, index):
    return mix64((mix64(key) + (index + 1) * 0x9E3779B97F4A7C15) % 2**64)


def random32(key, position):
    low, high = (np.asarray(half, np.uint32) for half in (key % 2**32, key >> 32))
    x = position.astype(np.uint32) * np.uint32(0x9E3779B1) + low
    x = (x ^ x >> 16) * np.uint32(0x21F0AAAD) + high
    x = (x ^ x >> 15) * np.uint32(0x735A2D97)
    return x ^ x >> 15


def turned(state, sixths):
    moving = state & 63
    return (moving << sixths % 6 | moving >> -sixths % 6) & 63 | state & 64


def mirrored(state, sixths):
    """Channel c becomes channel `sixths` - c."""
    return sum((state >> c & 1) << (sixths - c) % 6 for c in range(6)) | state & 64


@functools.cache
def moments(model):
    """Mass, x momentum and y momentum of every state."""
    return sum(np.outer((1, *e), STATES >> c & 1) for c, e in VELOCITIES[model].items())


@functools.cache
def collisions(model):
    """The outcome by chirality and state."""
    if model == "hpp":
        table = np.array([STATES, STATES])
        table[:, [0b001001, 0b010010]] = 0b010010, 0b001001
        return table
    table = np.array([STATES, STATES])
    for rule in RULES[model].split():
        before, after = (sum(1 << int(channel) for channel in side) for side in rule.split(">"))
        for sixths in range(6):
            table[1, turned(before, sixths)] = turned(after, sixths)
            table[0, mirrored(before, sixths)] = mirrored(after, sixths)
    return table


def kick_table(model, density, direction):
    """By state, the result of a kick and its odds in 2^15; and the mean momentum of a try."""
    mass, jx, jy = moments(model)
    ex, ey = VELOCITIES[model][direction]
    along = (jx * ex + (4 if model == "hpp" else 3) * jy * ey) / 4
    across = jy * ex - jx * ey
    possible = STATES & ~sum(1 << c for c in VELOCITIES[model]) == 0
    alike = possible & (mass == mass[:, None]) & (across == across[:, None])
    best = np.where(alike, along, -9).argmax(axis=1)
    result = np.where(along[best] > along, best, STATES)
    frequency = possible * density**mass * (1 - density) ** (len(VELOCITIES[model]) - mass)
    gain = frequency * (along[result] - along)
    balance = (gain * along)[along > 0].sum() / -(gain * along)[along < 0].sum()
    odds = np.round(np.where(along < 0, balance or 1, 1) * 2**15)
    return result, odds, (gain * odds).sum() / 2**15


class Gas:
    """`solid` is a function of x and y. `sides` maps the sides that are not periodic to their type,
    and `flows` the open ones to a function of x, y and t that gives density, u and v."""

    def __init__(self, model, sites, density, seed, solid, sides, flows, force):
        self.model, self.density, self.sides, self.flows = model, density, sides, flows
        self.width, self.height = sites
        self.velocities = VELOCITIES[model]
        self.spacing = 1 if model == "hpp" else np.sqrt(3) / 2
        self.key = branch(seed, 0)
        columns = self.width + 2 * ("xmin" in sides)
        rows = self.height + (2 + self.height % 2) * ("ymin" in sides)
        self.row, self.column = np.mgrid[:rows, :columns]
        self.inside = (self.column < self.width) & (self.row < self.height)
        self.obstacle = self.inside & solid(*self.position(self.column, self.row))
        self.fluid = self.inside & ~self.obstacle
        self.frame = {
            "xmin": (self.column == self.width + 1) & (self.row < self.height),
            "xmax": (self.column == self.width) & (self.row < self.height),
            "ymin": (self.row == rows - 1) & (self.column < self.width),
            "ymax": (self.row == self.height) & (self.column < self.width),
        }
        slants = (1, 1) if model == "hpp" else (1, 2)
        directions = [c + 3 * (force[c > 0] <= 0) for c in (0, *slants)]
        self.kicks = [kick_table(model, density, direction) for direction in directions]
        momentum = len(self.velocities) * density * np.abs(force)
        self.kick_rates = momentum / (1, self.spacing) / self.kicks[0][2]
        self.impulse = np.zeros(2, int)  # that the obstacles have taken up
        self.state = None

    def position(self, column, row):
        stagger = 0 if self.model == "hpp" else row % 2 / 2 - 0.25
        x = np.clip(column + 0.5 + stagger, 0, self.width)
        return x, np.clip(row + 0.5, 0, self.height) * self.spacing

    def stream(self):
        arrived = np.zeros_like(self.state)
        rows, columns = self.state.shape
        for channel, (dx, dy) in self.velocities.items():
            column = self.column + (dx + self.row % 2) // 2
            arrived[(self.row + dy) % rows, column % columns] |= self.state & 1 << channel
        self.state = arrived

    def collide(self, random):
        chirality = random[self.row, self.column // 32] >> self.column % 32 & 1
        self.impulse += 2 * moments(self.model)[1:, self.state[self.obstacle]].sum(axis=1)
        collided = collisions(self.model)[chirality, self.state]
        self.state = np.where(self.fluid, collided, turned(self.state, 3))

    def kick(self, random):
        """At most one fluid site in every 32 columns."""
        rate = self.kick_rates.sum()
        lots = random * np.uint32(0x2C9277B5) + np.uint32(0xAC564B05)
        choices, axes = random32(1, random), random32(2, random)
        for row, word in np.argwhere(lots < 32 * rate * 2**32):
            columns = 32 * word + np.flatnonzero(self.fluid[row, 32 * word :][:32])
            if lots[row, word] >= len(columns) * rate * 2**32:
                continue
            choice = int(choices[row, word])
            along_y = axes[row, word] < self.kick_rates[1] / rate * 2**32
            result, odds, _ = self.kicks[1 + (choice >> 31) if along_y else 0]
            site = row, columns[choice % 2**16 * len(columns) >> 16]
            if (choice >> 16) % 2**15 < odds[self.state[site]]:
                self.state[site] = result[self.state[site]]

    def equilibrium(self, channel, d, u, v):
        count = len(self.velocities)
        c2 = 0.5 if self.model == "hpp" else 3 / count
        g = 0 if self.model == "hpp" else count / 12 * (1 - 2 * d) / (1 - d)
        dx, dy = self.velocities[channel]
        along = dx / 2 * u + dy * self.spacing * v
        return d * (1 + along / c2 + 2 * g / c2 * (along**2 - c2 * (u**2 + v**2)))

    def exchange(self, side, random, step):
        sites = self.frame[side]
        row, column = self.row[sites], self.column[sites]
        x, y = self.position(
            np.full_like(column, -1) if side == "xmin" else column,
            np.full_like(row, -1) if side == "ymin" else row,
        )
        flow = self.flows[side](x, y, step - step % HELD_STEPS + HELD_STEPS / 2)
        for k, channel in enumerate(INWARD[side][: 1 if self.model == "hpp" else 3]):
            lot = random32(3 + column % 32 * 3 + k, random[row, column // 32]) / 2**32
            wanted = self.equilibrium(channel, *flow)
            if self.sides[side] == "outflow":
                full = lot < wanted
            else:
                bounced = self.equilibrium((channel + 3) % 6, *flow)
                full = np.where(
                    self.state[sites] >> channel & 1,
                    lot >= (bounced - wanted) / bounced,
                    lot < (wanted - bounced) / (1 - bounced),
                )
            self.state[sites] = self.state[sites] & ~(1 << channel) | full << channel

    def step(self, step):
        rows, words = len(self.state), -(-self.state.shape[1] // 32)
        random = random32(branch(self.key, step), np.arange(rows * words)).reshape(rows, words)
        self.stream()
        self.collide(random)
        self.kick(random)
        for side, kind in self.sides.items():
            if kind in ("inflow", "outflow"):
                self.exchange(side, random, step)
            elif kind == "slip" and self.model != "hpp":
                sites = self.frame[side]
                self.state[sites] = mirrored(self.state[sites], 0 if side[0] == "x" else 3)

    def block_sums(self, values, block):
        """Over the last two axes, inside the frame."""
        values = values[..., : self.height, : self.width].astype(int)
        values = np.add.reduceat(values, range(0, self.height, block), axis=-2)
        return np.add.reduceat(values, range(0, self.width, block), axis=-1)

    def moments(self):
        """Mass and momentum on each fluid site."""
        return moments(self.model)[:, self.state] * self.fluid


def read_particles(result, shape):
    """The state in a checkpoint, a byte per site."""
    planes = result.dataset("checkpoint.nc").particles.values.astype("<u4")
    bits = np.unpackbits(planes.view(np.uint8), axis=-1, bitorder="little").astype(int)
    assert bits.shape[1] == shape[0] and not bits[..., shape[1] :].any()
    return sum(plane[:, : shape[1]] << channel for channel, plane in enumerate(bits))
