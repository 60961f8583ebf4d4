// What a material means for occlusion.
import { LessDepth, LessEqualDepth, type Material, type MeshPhysicalMaterial, NormalBlending } from 'three';

/** Whether what is nearer hides it. */
export function canBeHidden(material: Material | null): boolean {
  return (
    !material || (material.depthTest && (material.depthFunc === LessEqualDepth || material.depthFunc === LessDepth))
  );
}

/** Whether it hides all that is behind it. */
export function isOpaque(material: Material): boolean {
  const { transmission, wireframe, displacementMap } = material as Partial<MeshPhysicalMaterial>;
  const seesThrough = material.transparent || material.alphaTest > 0 || material.alphaHash || material.alphaToCoverage;
  const hasGaps =
    transmission || wireframe || displacementMap || material.clippingPlanes?.length || material.stencilWrite;
  const custom = 'isShaderMaterial' in material || material.blending !== NormalBlending;
  return (
    material.visible &&
    canBeHidden(material) &&
    material.depthWrite &&
    material.colorWrite &&
    !seesThrough &&
    !hasGaps &&
    !custom
  );
}
