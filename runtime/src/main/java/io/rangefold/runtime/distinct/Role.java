package io.rangefold.runtime.distinct;

/** What the labels of a join's side stand for. */
enum Role {
  GROUPS,
  VALUES;

  Role other() {
    return this == GROUPS ? VALUES : GROUPS;
  }
}
