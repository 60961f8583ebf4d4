import * as THREE from 'three';

const BLOCKS = 100; // along each side
export const PITCH = 40; // from one street to the next
export const WIDTH = BLOCKS * PITCH;
const TREES_IN_BLOCK = 49;

function random(low: number, high: number): number {
  return low + (high - low) * THREE.MathUtils.seededRandom();
}

/** Streets run along the multiples of PITCH. Each block has a building with trees around it. */
export function makeCity(): { buildings: THREE.InstancedMesh; trees: THREE.InstancedMesh; ground: THREE.Mesh } {
  THREE.MathUtils.seededRandom(1);
  const material = new THREE.MeshLambertMaterial({ flatShading: true });
  const buildings = new THREE.InstancedMesh(new THREE.BoxGeometry().translate(0, 0.5, 0), material, BLOCKS ** 2);
  const cone = new THREE.ConeGeometry(0.3, 1, 4, 1, true).translate(0, 0.5, 0);
  const trees = new THREE.InstancedMesh(cone, material, BLOCKS ** 2 * TREES_IN_BLOCK);
  const [matrix, color] = [new THREE.Matrix4(), new THREE.Color()];
  for (let block = 0; block < BLOCKS ** 2; block++) {
    const x = ((block % BLOCKS) + 0.5) * PITCH - WIDTH / 2;
    const z = (Math.floor(block / BLOCKS) + 0.5) * PITCH - WIDTH / 2;
    matrix.makeScale(random(20, 27), 8 + 50 * random(0, 1) ** 3, random(20, 27));
    buildings.setMatrixAt(block, matrix.setPosition(x, 0, z));
    buildings.setColorAt(block, color.setHSL(random(0.02, 0.12), random(0.1, 0.4), random(0.35, 0.7)));
    for (let i = 0; i < TREES_IN_BLOCK; i++) {
      const angle = (2 * Math.PI * i) / TREES_IN_BLOCK;
      const reach = random(14.5, 17) / Math.max(Math.abs(Math.cos(angle)), Math.abs(Math.sin(angle)));
      matrix.makeRotationY(angle).scale(new THREE.Vector3().setScalar(random(1.2, 3)));
      matrix.setPosition(x + reach * Math.cos(angle), 0, z + reach * Math.sin(angle));
      trees.setMatrixAt(block * TREES_IN_BLOCK + i, matrix);
      trees.setColorAt(block * TREES_IN_BLOCK + i, color.setHSL(random(0.2, 0.4), 0.5, random(0.08, 0.25)));
    }
  }
  const ground = new THREE.Mesh(
    new THREE.PlaneGeometry(WIDTH, WIDTH, BLOCKS, BLOCKS).rotateX(-Math.PI / 2),
    new THREE.MeshLambertMaterial({ color: 0x77777c }),
  );
  buildings.castShadow = trees.castShadow = buildings.receiveShadow = ground.receiveShadow = true;
  return { buildings, trees, ground };
}
