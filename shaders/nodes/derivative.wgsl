/// How much a value changes from one pixel to the next on its right. 0 in a loop or per vertex.
/// @title DDX
/// @alias dpdx, dfdx, derivative
fn node_ddx(x: T) -> T { return dpdx(x); }

/// How much a value changes from one pixel to the next below it. 0 in a loop or per vertex.
/// @title DDY
/// @alias dpdy, dfdy, derivative
fn node_ddy(x: T) -> T { return dpdy(x); }

/// How much a value changes across a pixel: the sizes of DDX and DDY added. 0 in a loop or per vertex.
/// @title Pixel Width
/// @alias ddxy, derivative
fn node_fwidth(x: T) -> T { return fwidth(x); }

/// Like Step, with an edge one pixel wide so that it does not look jagged.
/// @alias aastep, crisp edge
/// @param edge = 0.5
fn node_antialiased_step(edge: T, x: T) -> T {
    let half_pixel = fwidth(x - edge) * 0.5;
    return unit_ramp(-half_pixel, half_pixel, x - edge);
}
