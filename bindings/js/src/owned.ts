// Objects that hold memory in the module.
import { allocate, check, FrustaError, heap, scoped } from './memory.js';

/** A C object, which is destroyed when its last user lets it go. */
export class Resource {
  #users = 1;
  /** What it needs to stay alive, by the handle that names each. */
  readonly needs = new Map<bigint, Resource>();

  constructor(
    readonly address: number,
    private readonly destroy: (address: number) => void,
  ) {}

  retain(): this {
    this.#users++;
    return this;
  }

  release(): void {
    if (--this.#users > 0) return;
    this.destroy(this.address);
    for (const needed of this.needs.values()) needed.release();
  }
}

const finalizer = new FinalizationRegistry<Resource>((resource) => {
  resource.release();
});

export abstract class Owned {
  #resource: Resource | undefined;

  /** @internal `create` writes the new object's address to `out`, and returns a status. */
  constructor(create: (out: number) => number, destroy: (address: number) => void) {
    const address = scoped(() => {
      const out = allocate(4);
      check(create(out), `cannot make this ${new.target.name}`);
      return heap().u32[out / 4];
    });
    this.#resource = new Resource(address, destroy);
    finalizer.register(this, this.#resource, this);
  }

  /** @internal */
  get resource(): Resource {
    if (!this.#resource) throw new FrustaError(`this ${this.constructor.name} was freed`);
    return this.#resource;
  }

  /** Gives its memory back now. Otherwise that happens some time after it is garbage. */
  free(): void {
    finalizer.unregister(this);
    this.#resource?.release();
    this.#resource = undefined;
  }
}
