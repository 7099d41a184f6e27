// The scene's background, and its ambient light for shiny surfaces to reflect: exported by Fogwire.
shader_type sky;

uniform vec3 background : source_color;
uniform vec3 ambient : source_color;

void sky() {
	COLOR = AT_CUBEMAP_PASS ? ambient : background;
}
