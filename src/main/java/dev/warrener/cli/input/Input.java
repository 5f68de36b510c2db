package dev.warrener.cli.input;

import dev.warrener.kube.Ref;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a set of files holds.
 *
 * @param resources ours, if they have no mistake
 * @param relatedObjects the objects of other kinds that a cluster's plan depends on, as they were written
 * @param namespaces the ones that it defines
 * @param others how many objects are not ours
 * @param warnings what kubectl would accept, though it is probably not meant
 */
public record Input(
        List<Resource> resources,
        Map<Ref, ObjectNode> relatedObjects,
        Set<String> namespaces,
        int others,
        List<Mistake> mistakes,
        List<Mistake> warnings) {
    /**
     * One of ours, as it was written and as completed with the CRD's defaults and its namespace.
     *
     * @param warnings what a broker would ignore, or may refuse
     */
    public record Resource(Ref ref, Document document, ObjectNode completed, List<Mistake> warnings) {}

    /** The namespace for objects that name none. If it was asked for, they may name no other. */
    public record Namespace(String name, boolean askedFor) {}

    /** Throws if a source cannot be read, is too large, or none holds anything. */
    public static Input read(List<String> sources, boolean recursive, InputStream standardInput, Namespace namespace)
            throws IOException {
        Documents documents = new Documents();
        for (String source : sources) {
            documents.read(source, recursive, standardInput);
        }
        if (documents.objects.isEmpty() && documents.mistakes.isEmpty()) {
            throw new IOException("the input holds no objects");
        }
        return new Classifier(documents, namespace).classify();
    }
}
