// Loaded ahead of the program. One file for all tests, since each NODE_OPTIONS has a bytecode cache of its own.
const { now } = Date
Date.now = () => now() + Number(process.env.CLOCK_AHEAD_MS)
