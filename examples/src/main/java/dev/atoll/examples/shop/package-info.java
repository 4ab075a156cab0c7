/** A Spring Boot and JPA shop that knows nothing of Atoll, and a program that takes it from one database to three. */
@NullMarked
package dev.atoll.examples.shop;

import org.jspecify.annotations.NullMarked;
