package dev.warrener.broker;

import tools.jackson.databind.JsonNode;

/** Takes in a listing row by row, so that one of any length needs the memory of a single row. What it throws ends the call. */
public interface Rows {
    /** No resource can declare a row past the limits, and somebody else's object must not keep ours from being read. */
    static Rows skippingOversized(Rows reader) {
        return new Rows() {
            @Override
            public void accept(JsonNode row) {
                reader.accept(row);
            }

            @Override
            public void leftOut(String why) {}
        };
    }

    void accept(JsonNode row);

    /** A row was past a limit and has been left out. That fails the listing, unless the reader can do without it. */
    default void leftOut(String why) {
        throw new BrokerException("a row of the broker's answer cannot be read: " + why);
    }
}
