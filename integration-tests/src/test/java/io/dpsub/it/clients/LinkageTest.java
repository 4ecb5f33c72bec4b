package io.dpsub.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Everything that the driver uses of the application's libraries is on the class path. With their
 * oldest supported versions there, this finds a call that only a rare path would make.
 */
class LinkageTest {
  private static final Pattern NOT_THE_DRIVER =
      Pattern.compile(".*/io/dpsub/(it|cli|shaded)/.*|.*/test(-classes)?/io/dpsub/.*");
  private static final JavaClasses DRIVER =
      new ClassFileImporter()
          .withImportOption(location -> !location.matches(NOT_THE_DRIVER))
          .importPackages("io.dpsub");

  /** Pools and frameworks reflect on the wrappers, which loads every type in their signatures. */
  @Test
  void theWrappersImplementThisPgjdbcsInterfaces() {
    List<JavaClass> wrappers =
        DRIVER.stream()
            .filter(type -> type.getAllRawInterfaces().stream().anyMatch(LinkageTest::isProvided))
            .filter(type -> !type.getModifiers().contains(JavaModifier.ABSTRACT))
            .toList();
    assertThat(wrappers).isNotEmpty();
    assertThat(wrappers.stream().flatMap(type -> Stream.of(type.reflect().getMethods())))
        .noneMatch(method -> Modifier.isAbstract(method.getModifiers()));
  }

  @Test
  void everyMemberExists() {
    List<JavaAccess<?>> uses =
        DRIVER.stream()
            .flatMap(type -> type.getAccessesFromSelf().stream())
            .filter(access -> isProvided(access.getTargetOwner()) && !isForwarded(access))
            .toList();
    assertThat(uses).isNotEmpty();
    assertThat(
            uses.stream()
                .filter(access -> access.getTarget().resolveMember().isEmpty())
                .map(
                    access ->
                        access.getOriginOwner().getSimpleName()
                            + " uses "
                            + access.getTarget().getFullName())
                .distinct())
        .isEmpty();
  }

  /** Only a caller with a pgjdbc that has the method can reach the wrapper's. */
  private static boolean isForwarded(JavaAccess<?> access) {
    return access.getOriginOwner().getSimpleName().startsWith("Forwarding")
        && access.getOrigin().getName().equals(access.getTarget().getName());
  }

  private static boolean isProvided(JavaClass type) {
    return !type.isArray()
        && type.getName().matches("(org\\.postgresql|com\\.zaxxer|org\\.slf4j)\\..*");
  }
}
