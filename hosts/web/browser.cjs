// Starts Chromium with WebGL and WebGPU on its software driver.
const { chromium } = require("playwright-core");

const FLAGS = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
  "--use-webgpu-adapter=swiftshader",
  "--disable-quic",
];

exports.launchBrowser = () => chromium.launch({ executablePath: process.env.CHROMIUM, args: FLAGS });
