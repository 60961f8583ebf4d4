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

  /** Runs `first` before a hook, and goes on doing so when the user assigns another hook. */
  before<Name extends keyof T, Values extends unknown[]>(name: Name, first: (...values: Values) => void): void {
    const hook = this.object[name] as (...values: Values) => void;
    // A hook that wraps what it read from here calls the hook before it, and not itself.
    const after =
      (then: typeof hook) =>
      (...values: Values) => {
        first(...values);
        then.apply(this.object, values);
      };
    let both = after(hook);
    this.define(name, {
      get: () => both,
      set: (value: typeof hook) => {
        both = after(value);
        this.#before.set(name, { value, writable: true, configurable: true, enumerable: true });
      },
    });
  }

  undo(): void {
    for (const [name, descriptor] of this.#before) {
      if (descriptor) Object.defineProperty(this.object, name, descriptor);
      else Reflect.deleteProperty(this.object, name);
    }
  }
}
