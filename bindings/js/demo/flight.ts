import * as THREE from 'three';

import { WIDTH } from './city.js';

const KEYS: Record<string, [number, number, number] | undefined> = {
  KeyW: [0, 0, -1],
  KeyS: [0, 0, 1],
  KeyA: [-1, 0, 0],
  KeyD: [1, 0, 0],
  KeyE: [0, 1, 0],
  KeyQ: [0, -1, 0],
};

/** Moves the camera along a street and over the roofs, until the user takes over. */
export class Flight {
  readonly #held = new Set<string>();
  #time = 0;

  constructor(
    private readonly camera: THREE.Camera,
    canvas: HTMLCanvasElement,
    private readonly automatic: HTMLInputElement,
  ) {
    camera.rotation.order = 'YXZ';
    this.#follow();
    addEventListener('keydown', ({ code }) => KEYS[code] && this.#held.add(code));
    addEventListener('keyup', ({ code }) => this.#held.delete(code));
    addEventListener('blur', () => {
      this.#held.clear();
    });
    canvas.addEventListener('pointermove', ({ buttons, movementX, movementY }) => {
      if (buttons === 0) return;
      automatic.checked = false;
      camera.rotation.y -= movementX / 300;
      camera.rotation.x = THREE.MathUtils.clamp(camera.rotation.x - movementY / 300, -1.5, 1.5);
    });
  }

  step(seconds: number): void {
    if (this.#held.size > 0) this.automatic.checked = false;
    for (const code of this.#held) this.camera.translateOnAxis(new THREE.Vector3(...(KEYS[code] ?? [])), 40 * seconds);
    this.camera.position.y = Math.max(this.camera.position.y, 1);
    if (!this.automatic.checked) return;
    this.#time += seconds;
    this.#follow();
  }

  #follow(): void {
    const time = this.#time;
    const height = 3 + 70 * Math.sin(time / 12) ** 4;
    this.camera.position.set(0, height, WIDTH / 4 - ((25 * time) % (WIDTH / 2)));
    this.camera.rotation.set(0.05 - height / 200, 0.35 * Math.cos(time / 5), 0);
  }
}
