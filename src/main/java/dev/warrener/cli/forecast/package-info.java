/** Works out what the operator would do, by running its planner over objects that change in memory alone. */
@NullMarked
package dev.warrener.cli.forecast;

import org.jspecify.annotations.NullMarked;
