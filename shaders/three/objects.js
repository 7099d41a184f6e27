// What a graph says of its material, and three keeps on the object.
import * as THREE from "three";

// three keeps these on the object. Those that the app has not set follow the object's material from now on.
/** @type {(object: any, material: {objectSettings: object}) => void} */
export function applyObjectSettings(object, material) {
  for (const key in material.objectSettings) {
    if (object[key] !== unsetObject[key] || Object.getOwnPropertyDescriptor(object, key)?.get) continue;
    Object.defineProperty(object, key, {
      configurable: true,
      get: () => object.material.objectSettings?.[key] ?? unsetObject[key],
      set(value) {
        Object.defineProperty(object, key, { value, writable: true });
      },
    });
  }
}

/** @type {any} */
const unsetObject = new THREE.Object3D();
