// Turns the one host function, ask, into the globals that a script sees.
// Of its results, finish awaits the script's outcome and yields a function that
// reports it; idle fires the next timer, and says whether there was one.
(functions) => {
  const { ask } = globalThis;
  const { parse, stringify } = JSON;
  delete globalThis.ask;

  // results holds the objects that calls have returned. When one is passed on,
  // it stands for its entity or its position, whatever else it says.
  const results = new WeakSet();
  // descriptive holds what results say beside a position. It is ignored when one is spread into arguments.
  const descriptive = new Set();
  const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
  const remember = (_, value) => {
    if (isObject(value)) results.add(value);
    if (isObject(value) && "x" in value) Object.keys(value).forEach((key) => descriptive.add(key));
    return value;
  };
  const plain = (_, value) => {
    if (value instanceof Map) return Object.fromEntries(value);
    if (value instanceof Set) return [...value];
    return typeof value === "bigint" || value instanceof Error ? String(value) : value;
  };

  // lastFailure is what the latest failed call threw, with its message as it was then.
  let lastFailure;

  function request(message) {
    const answer = parse(ask(stringify(message, plain)), remember);
    if (answer.error) {
      lastFailure = { error: new Error(answer.error), message: answer.error };
      throw lastFailure.error;
    }
    return answer.value;
  }

  // named gathers objects and positional arguments into one object.
  function named({ name, params }, args) {
    const given = {};
    const creature = params.find((param) => param === "entity" || param === "target");
    const isEntity = (value) => results.has(value) && "id" in value;
    if (args.length > 0 && args[0] === undefined && (params[0] === "x" || (args.length === 1 && params.includes("x")))) {
      throw new TypeError(`${name}: the position is undefined; did a search find nothing?`);
    }
    for (const arg of args) {
      if (creature && isEntity(arg)) {
        given[creature] = arg;
      } else if (Array.isArray(arg) && arg.length === 3 && params.includes("x") && !("x" in given)) {
        [given.x, given.y, given.z] = arg;
      } else if (results.has(arg) && "x" in arg) {
        Object.assign(given, { x: arg.x, y: arg.y, z: arg.z });
      } else if (isObject(arg)) {
        const spread = (key) => "x" in arg && key !== "bot" && descriptive.has(key) && !params.includes(key);
        Object.assign(given, Object.fromEntries(Object.entries(arg).filter(([key]) => !spread(key))));
      } else {
        const free = params.find((param) => !(param in given));
        if (free === undefined) throw new TypeError(`${name}: too many arguments; it takes (${params.join(", ")})`);
        given[free] = arg;
      }
    }
    // Two numbers are a place on the map, with y left out.
    if (typeof args[0] === "number" && typeof args[1] === "number" && params[1] === "y" && !("z" in given)) {
      [given.z, given.y] = [args[1], args.find((arg) => isObject(arg) && "y" in arg)?.y];
    }
    if (isEntity(given[creature])) given[creature] = `#${given[creature].id}`;
    return given;
  }

  for (const { name, params } of functions ?? []) {
    const call = (...args) => request({ kind: "call", text: name, value: named({ name, params: params ?? [] }, args) });
    globalThis[name] = globalThis[name.replace(/_(.)/g, (_, letter) => letter.toUpperCase())] = call;
  }

  const show = (value) => (typeof value === "object" && !(value instanceof Error) ? stringify(value, plain) : String(value));
  const log = (...values) => void request({ kind: "log", text: values.map(show).join(" ") });
  globalThis.log = globalThis.print = log;
  globalThis.console = { log, info: log, warn: log, error: log, debug: log };
  globalThis.sleep = (millis) => {
    if (!(millis >= 0 && millis < Infinity)) throw new TypeError("sleep takes a number of milliseconds");
    request({ kind: "sleep", millis: Number(millis) });
  };

  const timers = new Map();
  let lastTimer = 0;
  globalThis.setTimeout = (callback, millis, ...args) => {
    timers.set(++lastTimer, { due: Date.now() + (Number(millis) || 0), fire: () => callback(...args) });
    return lastTimer;
  };
  globalThis.clearTimeout = (id) => void timers.delete(id);

  function idle() {
    if (timers.size === 0) return false;
    const [id, { due, fire }] = [...timers].reduce((first, timer) => (timer[1].due < first[1].due ? timer : first));
    timers.delete(id);
    request({ kind: "sleep", millis: Math.max(0, due - Date.now()) });
    fire();
    return true;
  }

  async function finish(outcome) {
    try {
      const value = await (await outcome).value;
      return () => request({ kind: "done", value });
    } catch (thrown) {
      if (lastFailure && thrown === lastFailure.error && thrown.message === lastFailure.message) request({ kind: "uncaught" });
      throw thrown;
    }
  }

  return (name) => ({ idle, finish })[name];
};
