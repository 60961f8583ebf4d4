/** Replaces members of one object until `undo` is called. */
export class Overrides<T extends object> {
  readonly #before = new Map<PropertyKey, PropertyDescriptor | undefined>();

  constructor(readonly object: T) {}

  define(name: keyof T, descriptor: PropertyDescriptor): void {
    this.#before.set(name, Object.getOwnPropertyDescriptor(this.object, name));
    Object.defineProperty(this.object, name, { configurable: true, enumerable: true, ...descriptor });
  }

  set<Name extends keyof T>(name: Name, value: T[Name]): void {
    this.define(name, { value, writable: true });
  }

  /** Calls `wrapper` in place of a hook, also after the user assigns another. It gets a call of the hook itself. */
  around<Name extends keyof T, Values extends unknown[]>(
    name: Name,
    wrapper: (hook: () => void, values: Values) => void,
  ): void {
    const hook = this.object[name] as (...values: Values) => void;
    // A hook that wraps what it read from here calls the hook before it, and not itself.
    const wrapped =
      (inner: typeof hook) =>
      (...values: Values) => {
        wrapper(() => {
          inner.apply(this.object, values);
        }, values);
      };
    let both = wrapped(hook);
    this.define(name, {
      get: () => both,
      set: (value: typeof hook) => {
        both = wrapped(value);
        this.#before.set(name, { value, writable: true, configurable: true, enumerable: true });
      },
    });
  }

  /** Has a flag read as false while `muted` is true. */
  mute(name: keyof T, muted: () => boolean): void {
    const before = { value: this.object[name] as unknown, writable: true, configurable: true, enumerable: true };
    this.define(name, { get: () => !muted() && before.value, set: (value: unknown) => (before.value = value) });
    this.#before.set(name, before);
  }

  undo(): void {
    for (const [name, descriptor] of this.#before) {
      if (descriptor) Object.defineProperty(this.object, name, descriptor);
      else Reflect.deleteProperty(this.object, name);
    }
  }
}
