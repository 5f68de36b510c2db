/** RabbitMQ itself: its management API, its command line tools and its configuration format. */
@NullMarked
package dev.warrener.broker;

import org.jspecify.annotations.NullMarked;
